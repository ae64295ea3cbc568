// Measures how much of each request repeats the start of the one before, which is what a provider's cache can reuse.
//   node --conditions=reins-source bench/prefix-share.mjs
// One turn of 50 steps runs with every extension on, against a scripted endpoint on loopback. It counts bytes, not time.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createAgent } from '@reins/factory';
import { createPlanSession } from '@reins/permissions';
import { allow, cardNumbers, createPolicy, rule, scrub } from '@reins/policy';
import { anthropic, chat, responses } from '../test/wire/frames.mjs';

const STEPS = 50;
const MCP_SERVER = join(import.meta.dirname, '../packages/factory/test/programs/echo-server.ts');
const FILES = {
  'AGENTS.md': 'Answer questions about parcels.',
  'skills/parcels/SKILL.md': `---\nname: parcels\ndescription: Tracks parcels.\n---\n${'Check the depot first. '.repeat(40)}`,
  ...Object.fromEntries(Array.from({ length: STEPS }, (_, n) => [`${n}.txt`, `Parcel ${n} has left.\n`.repeat(50)])),
};

function callAt(step) {
  if (step === 1) return ['activate_skill', { skill_name: 'parcels' }];
  if (step % 5 === 0) return ['todo_write', { todos: [{ content: `Read from ${step}.txt`, status: 'in_progress' }] }];
  if (step % 20 === 2) return ['save_memory', { key: `parcel_${step}`, value: 'It is late.', scope: 'project' }];
  return step === 3 ? ['mcp_echo_hello', {}] : ['read_file', { file_path: `${step}.txt` }];
}

/** For each protocol: a reply with a call, a reply with text, and a request's parts in the order that a model reads. */
const PROTOCOLS = {
  'openai-completions': {
    call: (id, name, args) => chat.calls([chat.fragment(chat.call(0, id, name, args))]),
    text: chat.text,
    parts: ({ tools, messages }) => [tools, ...messages],
  },
  'openai-responses': {
    call: (id, name, args) => responses.items([responses.call(id, name, args)]),
    text: responses.text,
    parts: ({ tools, instructions, input }) => [tools, instructions, ...input],
  },
  'anthropic-messages': {
    call: (id, name, args) => anthropic.message([anthropic.use(0, id, name, args)], 'tool_use'),
    text: anthropic.text,
    parts: ({ tools, system, messages }) => [tools, system, ...messages],
  },
};

// A cache marker moves along with each request, and providers leave it out when they compare.
const withoutMarkers = (key, value) =>
  key === 'cache_control' || key === 'prompt_cache_breakpoint' ? undefined : value;

async function promptsOfTurn(apiFormat, folder) {
  const { call, text, parts } = PROTOCOLS[apiFormat];
  const prompts = [];
  const server = createServer(async (request, response) => {
    const texts = parts(await json(request)).map((part) => JSON.stringify(part, withoutMarkers));
    const step = prompts.push(Buffer.from(texts.join(''))) - 1;
    const [name, args] = callAt(step);
    return (step < STEPS - 1 ? call(`c${step}`, name, JSON.stringify(args)) : text('Done.'))(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = await createAgent({
    apiFormat,
    apiKey: 'none',
    model: 'bench-model',
    baseUrl: `http://127.0.0.1:${server.address().port}${apiFormat === 'anthropic-messages' ? '' : '/v1'}`,
    workingDirectory: folder,
    home: join(folder, 'home'),
    permissionMode: 'workspace-write',
    planSession: createPlanSession(),
    enableBuiltinAgents: true,
    ledger: true,
    extraMcpServers: { echo: { command: process.execPath, args: [MCP_SERVER], trust: true } },
    extensions: [scrub(cardNumbers), createPolicy({ rules: [rule('anything', '*', () => allow())] })],
  });
  let succeeded = 0;
  const observe = ({ type, outcome }) => (succeeded += Number(type === 'tool_complete' && outcome === 'ok'));
  const result = await agent.run('Where are my parcels?', { observe });
  await agent.close();
  server.close().closeAllConnections();
  if (result.output !== 'Done.' || succeeded !== STEPS - 1)
    throw new Error(
      `${apiFormat}: ${succeeded} calls succeeded, and the run ended with ${result.error ?? result.reason}`,
    );
  return prompts;
}

function sharedBytes(earlier, later) {
  const differs = earlier.findIndex((byte, index) => byte !== later[index]);
  return differs < 0 ? earlier.length : differs;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const rows = {};
for (const apiFormat of Object.keys(PROTOCOLS)) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-prefix-')));
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const prompts = await promptsOfTurn(apiFormat, folder).finally(() => rmSync(folder, { recursive: true }));
  const shared = prompts.slice(1).map((prompt, index) => sharedBytes(prompts[index], prompt));
  const sent = sum(prompts.map(({ length }) => length));
  rows[apiFormat] = {
    'KB sent': Math.round(sent / 1000),
    'repeats the previous prefix': `${((100 * sum(shared)) / sent).toFixed(1)}%`,
    'extend the whole previous request': `${shared.filter((bytes, index) => bytes === prompts[index].length).length} of ${shared.length}`,
  };
}
console.table(rows);
