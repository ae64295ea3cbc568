import { toolSearch } from '@reins/capabilities/tool-search';
import { inMemorySessionStore, withFallback } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createAgent } from '@reins/factory';
import { createPlanSession } from '@reins/permissions';
import { allow, cardNumbers, createPolicy, rule, scrub } from '@reins/policy';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { echoServer, folders, warningsLogger } from '../packages/factory/test/support.ts';
import { ANTHROPIC, CHAT, clientAt, FORMATS } from './wire/endpoint.mjs';
import { strictEndpoint } from './wire/strict-endpoint.mjs';

const FILES = {
  'AGENTS.md': 'Be brief.',
  'notes.txt': 'The card is 4111 1111 1111 1111.',
  'long.txt': 'A line of a long file, which takes up room.\n'.repeat(300),
  'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nAlways bow.',
};

const CALLS = {
  read: () => ['read_file', { file_path: 'notes.txt' }],
  readLong: () => ['read_file', { file_path: 'long.txt' }],
  write: (n) => ['write_file', { file_path: `out-${n}.txt`, content: 'Hello.' }],
  todo: (n) => ['todo_write', { todos: [{ content: `Task ${n}`, status: 'in_progress' }] }],
  clearTodos: () => ['todo_write', { todos: [] }],
  remember: (n) => ['save_memory', { key: `parcel_${n}`, value: `Parcel ${n} is late.`, scope: 'project' }],
  skill: () => ['activate_skill', { skill_name: 'greet' }],
  subagent: (n) => ['agent_scout', { task: `Look into ${n}.` }],
  mcp: () => ['mcp_echo_hello', {}],
  missing: (n) => [`no_tool_${n}`, {}],
};

const steps = fc.array(fc.uniqueArray(fc.constantFrom(...Object.keys(CALLS)), { minLength: 1, maxLength: 2 }), {
  maxLength: 4,
});
const turns = fc.array(
  fc.record({
    before: fc.constantFrom('nothing', 'nothing', 'restart', 'restart', 'plan', 'compact'),
    request: fc.constantFrom('Where is my parcel?', 'Hello there.'),
    steps,
  }),
  { minLength: 3, maxLength: 5 },
);

/** An agent with every shipped extension. Summaries and sub-agents have prompts of their own, so they go elsewhere. */
async function office(format, { searchesTools = false, maxContextTokens } = {}) {
  const stage = await strictEndpoint();
  const wire = clientAt(stage.origin, format);
  const aside = scriptedClient(() => 'Noted.');
  const llmClient = withFallback([
    {
      ...wire,
      derive: () => aside,
      // The endpoint's token counts are fixed, and the agent would trust them over its own estimate.
      generate: async (request) => ({
        ...(await (request.tools.length ? wire : aside).generate(request)),
        usage: undefined,
      }),
    },
  ]);
  const shared = { ...folders(FILES), llmClient, maxContextTokens, sessionStore: inMemorySessionStore() };
  /** The indexes of the requests that follow a compaction. */
  const compacted = new Set();
  const succeeded = new Set();
  const emit = (event) => {
    if (event.type === 'compaction' && event.status === 'success') compacted.add(stage.requests.length);
    if (event.type === 'tool_complete' && event.outcome === 'ok') succeeded.add(event.name);
  };
  const open = () =>
    createAgent({
      ...shared,
      sessionId: 'one',
      permissionMode: 'workspace-write',
      planSession: createPlanSession(),
      agents: [{ name: 'scout', description: 'Finds out.', model: 'small' }],
      extraMcpServers: { echo: echoServer() },
      ledger: true,
      logger: warningsLogger(),
      transport: { emit, confirmTool: () => true },
      extensions: [
        scrub(cardNumbers),
        createPolicy({ rules: [rule('anything', '*', () => allow())] }),
        ...(searchesTools ? [toolSearch({ always: ['read_file'] })] : []),
      ],
    });

  let serial = 0;
  function callOf(kind) {
    const [name, args] = CALLS[kind](serial++);
    const call = { name, arguments: args };
    return searchesTools ? { name: 'call_tool', arguments: call } : call;
  }

  async function play(script) {
    let agent = await open();
    try {
      for (const { before, request, steps } of script) {
        if (before === 'restart') agent = await agent.close().then(open);
        if (before === 'compact') await agent.compact();
        if (before === 'plan') agent.setPermissionMode(agent.permissionMode === 'plan' ? 'workspace-write' : 'plan');
        stage.script = steps.map((kinds) => ({ calls: kinds.map(callOf) }));
        await agent.run(request);
      }
    } finally {
      await agent.close();
    }
  }
  return { stage, compacted, succeeded, play };
}

function expectGrowth({ stage: { requests, refusals }, compacted }, format) {
  expect(refusals).toEqual([]);
  const toolsOf = (index) => JSON.stringify(requests[index].body.tools);
  let sinceChange = 0;
  for (const [index, { grew, thinking }] of requests.entries()) {
    const mayChange = index === 0 || compacted.has(index) || toolsOf(index) !== toolsOf(index - 1);
    sinceChange = mayChange ? 0 : sinceChange + 1;
    expect(grew || mayChange, `request ${index} begins with the one before`).toBe(true);
    if (format !== CHAT) expect(thinking, `thinking in request ${index}`).toBeGreaterThanOrEqual(sinceChange);
  }
}

describe.each(FORMATS)('%s', (format) => {
  test('each request begins with the one before, unless it follows a compaction or has other tools', async () => {
    const property = fc.asyncProperty(turns, fc.boolean(), async (script, searchesTools) => {
      const scene = await office(format, { searchesTools });
      await scene.play(script);
      expectGrowth(scene, format);
    });
    await fc.assert(property, { seed: 12, numRuns: process.env.REINS_FULL_TESTS ? 20 : 4, endOnFailure: true });
  });

  test('every extension at work, and a restart, leave the prefix whole', async () => {
    const scene = await office(format);
    const request = 'Where is my parcel?';
    await scene.play([
      { request, steps: Object.keys(CALLS).map((kind) => [kind]) },
      { request, steps: [['todo']] },
      { before: 'restart', request: 'Hello there.', steps: [['read']] },
    ]);
    expectGrowth(scene, format);
    expect(scene.stage.requests.map(({ grew }) => grew)).toEqual(Array(15).fill(true));
    const used = Object.values(CALLS).map((make) => make(0)[0]);
    expect([...scene.succeeded].sort()).toEqual([...new Set(used.slice(0, -1))].sort());
  });
});

test('thinking that clipping or a summary cut loose is dropped before the endpoint refuses it', async () => {
  const scene = await office(ANTHROPIC, { maxContextTokens: 50_000 });
  const reads = Array(20)
    .fill([['readLong'], ['todo']])
    .flat();
  await scene.play([{ request: 'Read it all.', steps: reads }]);
  expect(scene.compacted.size).toBeGreaterThan(1);
  expectGrowth(scene, ANTHROPIC);
  for (const index of scene.compacted)
    expect(JSON.stringify(scene.stage.requests[index].body)).toMatch(/system-reminder/);
});
