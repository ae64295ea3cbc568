import { globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedClient } from '@reins/core/testing';
import { buildFromEnvironment, createAgent } from '@reins/factory';
import { expect, test, vi } from 'vitest';
import { CHAT, endpoint, refusal } from '../../../test/wire/endpoint.mjs';
import { chat } from '../../../test/wire/frames.mjs';
import { closedLater, echoServer, folders } from './support.ts';

const callsOf = (...calls) => ({ calls: calls.map(([name, args]) => ({ name, arguments: args })) });
const wireCalls = (...calls) =>
  calls.map(([name, args], index) => chat.fragment(chat.call(index, `c${index}`, name, JSON.stringify(args))));

test('one turn uses memory, MCP, a skill and a sub-agent, and every call passes the one gate', async () => {
  const llmClient = scriptedClient([
    callsOf(
      ['activate_skill', { skill_name: 'greet' }],
      ['save_memory', { key: 'tone', value: 'Warm.' }],
      ['agent_scout', { task: 'Ask the server.' }],
    ),
    callsOf(['mcp_echo_hello', {}], ['search_memory', { query: 'warm' }]),
    'The server says hello.',
    'Done.',
  ]);
  const gated = [];
  const agent = await closedLater(
    createAgent({
      ...folders({ 'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nAlways bow.' }),
      llmClient,
      agents: [{ name: 'scout', description: 'Finds out.' }],
      extraMcpServers: { echo: echoServer({ GREETING: 'hello' }) },
      authorize: ({ name }) => gated.push(name) > 0,
    }),
  );
  expect(await agent.run('Go')).toMatchObject({ output: 'Done.', toolCalls: 5 });
  expect(gated).toEqual(['activate_skill', 'save_memory', 'agent_scout', 'mcp_echo_hello', 'search_memory']);
  expect(JSON.stringify(llmClient.requests[2].messages)).toMatch(/\d hello.*Warm\./);
  expect(JSON.stringify(llmClient.requests[3].messages)).toContain('Always bow.');
});

test('with all four off, the request holds nothing of them', async () => {
  const llmClient = scriptedClient(['Hi.']);
  const agent = await closedLater(
    createAgent({ ...folders(), llmClient, instructions: 'Only this.', enabledTools: [] }),
  );
  await agent.run('Hi');
  expect(llmClient.requests).toMatchObject([{ system: 'Only this.', tools: [], reminder: undefined }]);
});

test('no prompt, argument, result, reasoning or key reaches the ledger, the log or an observer', async () => {
  const calls = wireCalls(
    ['read_file', { file_path: 'MARK.txt' }],
    ['read_file', { file_path: 'MARK/none' }],
    ['run_shell_command', { command: 'sudo MARK' }],
    ['MARK', {}],
  );
  const server = await endpoint(CHAT, [
    chat.calls([chat.delta({ reasoning_content: 'MARK' }), ...calls]),
    chat.text('MARK'),
    refusal('Bad key MARK-key-123, for MARK', 401),
  ]);
  const places = folders({ 'MARK.txt': 'MARK', 'AGENTS.md': 'MARK' });
  const agent = await buildFromEnvironment({
    ...places,
    apiKey: 'MARK-key-123',
    baseUrl: `${server.origin}/v1`,
    model: 'm',
    extraBody: { tag: 'MARK' },
  });
  const observed = [];
  const options = { context: { user: 'MARK' }, observe: (event) => observed.push(event) };
  expect([(await agent.run('MARK', options)).output, (await agent.run('MARK', options)).reason]).toEqual([
    'MARK',
    'provider_authentication_failed',
  ]);
  await agent.close();

  const state = join(places.workingDirectory, '.reins');
  const files = globSync(['reins.log', 'executions/*'], { cwd: state }).map((name) => join(state, name));
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(JSON.stringify([observed, files.map((file) => readFileSync(file, 'utf8'))])).not.toContain('MARK');
});

test('200 tenants at once share no key, rule, file or memory, and leave nothing open', async () => {
  const tenants = Array.from({ length: 200 }, (_, index) => `tenant-${1000 + index}`);
  const step = chat.calls(
    wireCalls(
      ['read_file', { file_path: 'name.txt' }],
      ['glob', { pattern: '*' }],
      ['search_memory', { query: 'owner' }],
    ),
  );
  const reply = (response, { model, messages }) => {
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    const save = chat.calls(wireCalls(['save_memory', { key: 'owner', value: `owner ${model}` }]));
    return (results.length === 0 ? save : results.length === 1 ? step : chat.text(JSON.stringify(results.slice(1))))(
      response,
    );
  };
  const server = await endpoint(CHAT, Array(600).fill(reply));
  const openFiles = () => readdirSync('/dev/fd').length;
  const before = openFiles();

  const answers = await Promise.all(
    tenants.map(async (tenant, index) => {
      const places = folders({
        '.env': `OPENAI_API_KEY=key-of-${tenant}\nOPENAI_MODEL=${tenant}\nOPENAI_BASE_URL=${server.origin}/v1`,
        'name.txt': tenant,
        '~/.reins/permissions.json': { rules: [{ tool: 'glob', action: index % 2 ? 'deny' : 'allow' }] },
      });
      await using agent = await buildFromEnvironment(places);
      return await agent.run('Go');
    }),
  );
  for (const [index, { output, denials }] of answers.entries()) {
    expect([output.match(/tenant-\d+/g), denials.length]).toEqual([[tenants[index], tenants[index]], index % 2]);
  }
  expect(server.headers.map(({ authorization }) => authorization)).toEqual(
    server.requests.map(({ model }) => `Bearer key-of-${model}`),
  );
  server.server.closeAllConnections();
  await vi.waitFor(() => expect(openFiles()).toBeLessThanOrEqual(before), { timeout: 10_000 });
}, 180_000);
