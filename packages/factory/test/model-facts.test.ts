import { join } from 'node:path';
import { scriptedClient } from '@reins/core/testing';
import { buildFromEnvironment, createAgent, createLlmClient, discoverSettings } from '@reins/factory';
import { expect, test, vi } from 'vitest';
import { ANTHROPIC, CHAT, endpoint, refusal } from '../../../test/wire/endpoint.mjs';
import { calling, closedLater, folders, namesOf, resultsOf } from './support.ts';

const LOCAL = { apiKey: '', baseUrl: 'http://127.0.0.1:1/v1' };
const open = (options) => closedLater(createAgent({ ...folders(), enabledTools: [], ...options }));
const own = (name) => ({ name, description: name, parameters: { type: 'object' }, execute: () => name });

// Making a client sends nothing, so these addresses are only looked up.
test.each([
  [{ baseUrl: 'https://api.openai.com/v1', model: 'gpt-4o' }, { input: 2.5, output: 10, cacheRead: 1.25 }, 128_000],
  [{ model: 'gpt-4o' }, { input: 2.5, output: 10, cacheRead: 1.25 }, 128_000],
  [
    { model: 'claude-haiku-4-5', promptCacheTtl: '1h' },
    { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 2 },
    200_000,
  ],
  [{ model: 'gpt-4o', price: { input: 1, output: 2 } }, { input: 1, output: 2 }, 128_000],
  [
    { baseUrl: 'https://openrouter.ai/api/v1', model: 'anthropic/claude-sonnet-4.5', promptCacheTtl: '1h' },
    { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 6 },
    1_000_000,
  ],
  [{ model: 'deepseek-r1' }, undefined, undefined],
  [{ baseUrl: 'https://models.example/v1', model: 'deepseek-r1' }, undefined, undefined],
  [{ baseUrl: 'https://api.openai.com/v1', model: 'not-yet-listed', contextWindow: 9 }, undefined, 9],
])('the price and window for %o', async (options, price, contextWindow) => {
  const client = await createLlmClient({ ...LOCAL, ...options });
  expect([client.price, client.contextWindow]).toEqual([price, contextWindow]);
});

test("the window is the model's, never above maxContextTokens, and another model has its own price", async () => {
  const agent = await open({
    ...LOCAL,
    baseUrl: `${LOCAL.baseUrl}?key=secret`,
    model: 'gpt-4o',
    price: { input: 7, output: 7 },
  });
  expect(agent.modelInfo).toMatchObject({ baseUrl: LOCAL.baseUrl, apiFormat: CHAT, contextWindow: 128_000 });
  agent.setModel('gpt-4.1');
  expect(agent.modelInfo).toMatchObject({ contextWindow: 200_000, price: { input: 2 } });
  await agent.setProvider({ apiKey: 'new' });
  expect(agent.modelInfo).toMatchObject({ model: 'gpt-4.1', price: { input: 2 } });
  agent.setModel('unknown');
  expect(agent.modelInfo.price).toBeUndefined();
});

test('a run is priced from the catalogue, and a cost limit with no price is refused', async () => {
  const baseUrl = `${(await endpoint(CHAT)).origin}/v1`;
  const limits = { maxSessionCostUsd: 1 };
  const { usage } = await (await open({ ...LOCAL, baseUrl, model: 'gpt-4o', limits })).run('Hi');
  expect(usage.costUsd).toBeGreaterThan(0);
  expect((await (await open({ ...LOCAL, baseUrl, model: 'm' })).run('Hi')).usage.costUsd).toBeNull();
  await expect(open({ ...LOCAL, model: 'm', limits })).rejects.toMatchObject({ name: 'ConfigError' });
});

test('LLM_FALLBACK moves on to another provider, which gets no key, header or body of the first', async () => {
  const [first, second] = [await endpoint(CHAT, [refusal('Down.', 503)]), await endpoint(ANTHROPIC)];
  const env = {
    OPENAI_API_KEY: 'first-key',
    OPENAI_BASE_URL: `${first.origin}/v1`,
    OPENAI_MODEL: 'first',
    OPENAI_HEADERS: '{"x-team": "first-team"}',
    LLM_EXTRA_BODY: '{"tag": "first-tag"}',
    LLM_MAX_ATTEMPTS: '1',
    LLM_FALLBACK: 'anthropic',
    ANTHROPIC_API_KEY: 'second-key',
    ANTHROPIC_BASE_URL: second.origin,
    ANTHROPIC_MODEL: 'second',
  };
  const agent = await closedLater(buildFromEnvironment({ ...folders(), env, knownProviders: true, builtins: false }));
  const { output, usage } = await agent.run('Hi');
  expect([output, usage.byModel.second !== undefined, first.headers]).toMatchObject([
    'done',
    true,
    [{ 'x-team': 'first-team' }],
  ]);
  expect(JSON.stringify([second.headers, second.raw])).not.toMatch(/first-/);
  expect(agent.modelInfo).toMatchObject({ model: 'second', baseUrl: second.origin, fallbacks: ['second'] });
  await expect(discoverSettings({ ...folders(), env: { ...env, LLM_FALLBACK: 'spare' } })).rejects.toThrow(
    'LLM_FALLBACK names SPARE, which needs SPARE_API_KEY',
  );
});

test("a command inherits no fallback's key and no headers", async () => {
  const spare = {
    SPARE_API_KEY: 'spare-key',
    SPARE_BASE_URL: LOCAL.baseUrl,
    SPARE_MODEL: 'm',
    SPARE_HEADERS: '{"a":"spare-token"}',
  };
  const llmClient = calling(['run_shell_command', { command: 'env' }]);
  const options = { ...folders(), env: { PATH: process.env.PATH, ...spare }, llmClient, permissionMode: 'full-access' };
  const [output] = await resultsOf(await closedLater(buildFromEnvironment(options)));
  expect([output.includes('SPARE_MODEL'), /spare-(key|token)/.test(output)]).toEqual([true, false]);
});

test('headers stay behind when the endpoint changes', async () => {
  const [first, second] = [await endpoint(CHAT), await endpoint(CHAT)];
  const agent = await open({ apiKey: '', baseUrl: `${first.origin}/v1`, model: 'm', headers: { 'x-token': 'secret' } });
  await agent.run('Hi');
  await agent.setProvider({ apiKey: '', baseUrl: `${second.origin}/v1` });
  await agent.run('Hi');
  expect([first.headers[0]['x-token'], second.headers[0]['x-token']]).toEqual(['secret', undefined]);
});

test("client sends requests through the vendor's SDK, in its protocol", async () => {
  const { default: Anthropic } = await import('@anthropic-ai/sdk');
  const server = await endpoint(ANTHROPIC);
  const client = new Anthropic({ apiKey: 'sdk-key', authToken: null, baseURL: server.origin });
  const env = { OPENAI_API_KEY: 'other', OPENAI_BASE_URL: LOCAL.baseUrl, OPENAI_API_FORMAT: CHAT };
  const agent = await closedLater(
    buildFromEnvironment({ ...folders(), env, client, model: 'claude-haiku-4-5', builtins: false }),
  );
  expect([
    (await agent.run('Hi')).output,
    Object.values(server.headers[0]).some((value) => value.includes('sdk-key')),
  ]).toEqual(['done', true]);
  expect(agent.modelInfo).toMatchObject({ apiFormat: ANTHROPIC, price: { input: 1 } });
});

test('null is the default, and a list may be any iterable', async () => {
  const nulls = Object.fromEntries(
    ['model', 'logger', 'home', 'authorize', 'disableTools', 'extensions'].map((name) => [name, null]),
  );
  const lists = { extraTools: new Map([[1, own('mine')]]).values(), enabledTools: new Set(['glob']) };
  const agent = await open({ llmClient: scriptedClient([]), ...nulls, ...lists, limits: { maxIterations: null } });
  expect(namesOf(agent)).toEqual(['glob', 'mine']);
});

test('the working directory must exist, and buildFromEnvironment defaults to the current one', async () => {
  const { workingDirectory, ...places } = folders({ file: '' });
  const llmClient = scriptedClient([]);
  await expect(open({ llmClient, workingDirectory: join(workingDirectory, 'typo') })).rejects.toThrow(
    'typo does not exist',
  );
  await expect(open({ llmClient, workingDirectory: join(workingDirectory, 'file') })).rejects.toThrow(
    'is not a folder',
  );
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(workingDirectory);
  const agent = await closedLater(buildFromEnvironment({ ...places, llmClient }).finally(() => cwd.mockRestore()));
  expect(agent.root).toBe(workingDirectory);
});

test("with an engine, plan mode has its tools and its guidance, and leaves the host's own /plan alone", async () => {
  const llmClient = scriptedClient(['Planning.']);
  const commands = [{ name: 'plan', run: () => 'mine' }];
  const agent = await open({ llmClient, permissionMode: 'workspace-write', commands });
  expect([namesOf(agent), await agent.commands.find(({ name }) => name === 'plan').run()]).toEqual([[], 'mine']);
  agent.setPermissionMode('plan');
  await agent.run('Go');
  expect(namesOf(agent)).toEqual(['plan_save', 'plan_finalize']);
  expect(JSON.stringify(llmClient.requests[0].messages)).toContain('You are in plan mode');
});
