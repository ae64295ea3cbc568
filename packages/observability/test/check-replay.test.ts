import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, inMemorySessionStore, tool } from '@reins/core';
import { assertReplay, checkReplay } from '@reins/observability';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { calling, openAgent, recording, scratchFolder, shop } from './support.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures', 'replay-v1.jsonl');
const LOOKUP = calling('lookup', { order: '7' });
const refundOf = (amount) => calling('refund', { order: '7', amount });
const askAbove =
  (limit) =>
  ({ arguments: args }) =>
    args.amount > limit ? 'ask' : true;
const policy = (changes = {}) => ({
  instructions: 'You handle refunds.',
  tools: shop().tools,
  authorize: askAbove(500),
  ...changes,
});
const approving = { confirmTool: () => ({ approve: true, by: 'dana' }) };

async function record(
  script,
  options = {},
  play = (agent) => agent.run('Refund order 7', { context: { role: 'clerk' } }),
) {
  const { agent, file } = recording(script, { ...policy(), transport: approving, ...options });
  await play(agent);
  await agent.close();
  return file;
}

describe('the version 1 fixture: a lookup, then an approved refund of 900', () => {
  test('passes under the same policy, with no tool, person or store touched', async () => {
    const { tools, lookup, refund } = shop();
    const untouched = {
      transport: { confirmTool: vi.fn() },
      sessionStore: inMemorySessionStore(),
    };
    refund.preview = vi.fn();
    const report = await checkReplay(FIXTURE, policy({ tools, ...untouched }));
    expect(report).toMatchObject({ ok: true, differences: [], turns: 1, calls: 2 });
    for (const spy of [lookup.execute, refund.execute, refund.preview, untouched.transport.confirmTool]) {
      expect(spy).not.toHaveBeenCalled();
    }
    expect(await untouched.sessionStore.list()).toEqual([]);
  });

  const refined = z.object({ order: z.string(), amount: z.number().refine((amount) => amount < 100, 'too much') });
  test.each([
    [
      'a new denial',
      { authorize: ({ name }) => name !== 'refund' },
      'permission',
      /refund .* was put to a person, and is now denied/,
    ],
    ['a question no longer asked', { authorize: askAbove(1000) }, 'permission', /is now allowed/],
    [
      'a rule on the context',
      { authorize: ({ context }) => context.role !== 'clerk' },
      'permission',
      /lookup .* now denied/,
    ],
    [
      'another schema',
      { tools: shop(z.object({ order: z.string(), cents: z.number() })).tools },
      'schema',
      /no longer fits.*cents/,
    ],
    ['a refinement that JSON Schema cannot show', { tools: shop(refined).tools }, 'schema', /too much/],
    ['a tool that has gone', { tools: shop().tools.slice(1) }, 'schema', /lookup .* no longer fits/],
    [
      'a new description',
      { tools: shop().tools.map((one) => ({ ...one, description: 'New.' })) },
      'tools',
      /lookup has another description/,
    ],
    ['new instructions', { instructions: 'You handle returns.' }, 'prompt', /line 1.*refunds.*returns/],
    ['a lower limit', { limits: { maxIterations: 1 } }, 'ending', /ends early with max_iterations/],
  ])('reports %s', async (_name, changes, kind, message) => {
    const report = await checkReplay(FIXTURE, policy(changes));
    expect(report).toMatchObject({ ok: false, difference: { kind, turn: 1, message: expect.stringMatching(message) } });
  });

  test('reports a rule of the permission engine, and can pass over a changed prompt', async () => {
    const permissionEngine = createPermissionEngine({
      root: scratchFolder(),
      rules: [{ tool: 'refund', action: 'deny' }],
    });
    const today = policy({ permissionEngine, instructions: 'New.' });
    expect((await checkReplay(FIXTURE, today)).differences.map(({ kind }) => kind)).toEqual(['prompt', 'permission']);
    await expect(assertReplay(FIXTURE, today, { ignore: ['prompt'] })).rejects.toThrow(/turn 1: refund .* now denied/);
    await assertReplay(FIXTURE, today, { ignore: ['prompt', 'permission'] });
  });

  test('in an agent that a function builds, not even a tool that appears later runs', async () => {
    const { lookup, refund, delegate } = shop();
    let steps = 0;
    const extension = {
      name: 'late',
      beforeModelCall: () => void steps++,
      tools: () => (steps > 0 ? [lookup, refund] : [lookup]),
    };
    const build = async (parts) => new Agent({ ...policy({ tools: [delegate] }), extensions: [extension], ...parts });
    expect(await checkReplay(FIXTURE, build, { ignore: ['tools'] })).toMatchObject({ ok: true, calls: 2 });
    expect(lookup.execute).not.toHaveBeenCalled();
    expect(refund.execute).not.toHaveBeenCalled();
  });

  test('a function that ignores the client or the transport is refused', async () => {
    await expect(checkReplay(FIXTURE, () => openAgent([]))).rejects.toThrow(/llmClient/);
    await expect(checkReplay(FIXTURE, ({ llmClient }) => new Agent({ llmClient }))).rejects.toThrow(/transport/);
  });

  test.each([
    ['a torn last line', (text) => `${text}{"seq":99,"ty`, undefined],
    ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`, undefined],
    ['a damaged line', (text) => text.replace('"seq":2,', '"seq":'), /Line 3 .* damaged/],
    ['a later version', (text) => text.replace('"v":1', '"v":2'), /version 2/],
    ['no header', () => '', /not a Reins recording/],
    ['no turn', (text) => text.split('\n')[0], /nothing to check/],
  ])('with %s', async (_name, edit, error) => {
    const file = join(scratchFolder(), 'edited.jsonl');
    writeFileSync(file, edit(readFileSync(FIXTURE, 'utf8')));
    if (error) await expect(checkReplay(file, policy())).rejects.toThrow(error);
    else expect(await checkReplay(file, policy())).toMatchObject({ ok: true, calls: 2 });
  });
});

test('a call that was denied, or invalid, and now passes is reported', async () => {
  const denied = await record([refundOf(5), 'No.'], { authorize: () => false });
  expect((await checkReplay(denied, policy())).summary).toMatch(/was denied, and is now allowed/);
  const invalid = await record([refundOf('five'), 'No.']);
  const loose = shop(z.object({ order: z.string(), amount: z.any() })).tools;
  expect((await checkReplay(invalid, policy({ tools: loose }))).summary).toMatch(
    /was rejected as invalid, and now fits/,
  );
});

test("a sub-agent's calls are checked too, also when two run at once", async () => {
  const model = ({ messages }) => {
    const task = messages[0].content[0].text;
    if (messages.length > 1) return 'Done.';
    return Number(task)
      ? refundOf(Number(task))
      : { calls: ['5', '50'].map((amount) => ({ name: 'delegate', arguments: { task: amount } })) };
  };
  const file = await record(model);
  expect(await checkReplay(file, policy())).toMatchObject({ ok: true, calls: 4 });
  const { differences } = await checkReplay(file, policy({ authorize: askAbove(10) }));
  expect(differences).toMatchObject([{ tool: 'refund', message: expect.stringContaining('"amount":50') }]);
});

test("a background task's calls are checked under the call that launched it", async () => {
  const { tools, delegate } = shop();
  const go = Promise.withResolvers();
  let task;
  delegate.execute.mockImplementation((_args, { session }) => {
    task = session.spawnBackground({ id: 'abcd1234', name: 'clerk', input: 'Refund', instructions: 'Clerk.' });
  });
  const model = ({ system, messages }) => {
    if (messages.length > 1) return 'Done.';
    return system === 'Clerk.' ? go.promise : calling('delegate', { task: 'Refund' });
  };
  const file = await record(model, { tools }, async (agent) => {
    await agent.run('Go');
    go.resolve(refundOf(50));
    await task;
  });
  expect(await checkReplay(file, policy())).toMatchObject({ ok: true, calls: 2 });
  expect((await checkReplay(file, policy({ authorize: askAbove(10) }))).difference).toMatchObject({ tool: 'refund' });
});

test('the arguments that a person edited pass the gate again', async () => {
  const transport = { confirmTool: () => ({ approve: true, arguments: { order: '7', amount: 700 } }) };
  const file = await record([refundOf(900), 'Done.'], { transport });
  await assertReplay(file, policy());
  const authorize = (call) => call.arguments.amount !== 700 && askAbove(500)(call);
  expect((await checkReplay(file, policy({ authorize }))).summary).toMatch(/now denied/);
});

test('an answer that was remembered, and a switch of mode, are played', async () => {
  const root = scratchFolder();
  const today = () => policy({ authorize: undefined, permissionEngine: createPermissionEngine({ root }) });
  const transport = { confirmTool: vi.fn(() => ({ approve: true, remember: true })) };
  const file = await record(
    [refundOf(1), LOOKUP, refundOf(1), 'Done.', refundOf(2), 'No.'],
    { ...today(), transport },
    async (agent) => {
      await agent.run('Twice');
      agent.setPermissionMode('read-only');
      await agent.run('Again');
    },
  );
  expect(transport.confirmTool).toHaveBeenCalledOnce();
  const options = today();
  await assertReplay(file, options);
  expect(options.permissionEngine.mode).toBe('workspace-write');
});

test('paths under the recorded root follow the project to another checkout', async () => {
  const inside = (root) => ({
    root,
    instructions: `You work in ${root}.`,
    tools: [tool({ name: 'open', description: '', parameters: z.object({ path: z.string() }), execute: () => 'text' })],
    authorize: ({ arguments: args }) => args.path.startsWith(`${root}/`),
  });
  const root = scratchFolder();
  const file = await record(
    [calling('open', { path: `${root}/a` }), calling('open', { path: `${root}-other/a` }), 'Done.'],
    inside(root),
  );
  await assertReplay(file, inside(scratchFolder()));
});

describe('an unchanged agent shows no difference after', () => {
  const deferring = { transport: { confirmTool: () => 'defer' } };
  const approveAll = async (agent) => {
    const { approvals } = await agent.pending();
    return agent.resume({ decisions: Object.fromEntries(approvals.map(({ callId }) => [callId, true])) });
  };
  const check = async (file, expected, options) =>
    expect(await checkReplay(file, policy(options))).toMatchObject({ differences: [], ...expected });

  test('a suspension and its resume, in a sub-agent too', async () => {
    const script = [refundOf(900), calling('delegate', { task: 'More' }), refundOf(800), 'Did it.', 'Done.'];
    const file = await record(script, deferring, async (agent) => {
      await agent.run('Refund');
      await agent.run('This input is not taken');
      await approveAll(agent);
      expect((await approveAll(agent)).status).toBe('completed');
    });
    await check(file, { turns: 1, calls: 3 });
  });

  test('a resume whose beginning was not recorded', async () => {
    const shared = { ...policy(), ...deferring, sessionStore: inMemorySessionStore(), sessionId: 's' };
    await openAgent([refundOf(900)], shared).run('Refund');
    await check(await record(['Done.'], shared, approveAll), { calls: 1 });
  });

  test('a suspension that was cancelled', async () => {
    const file = await record([refundOf(900), 'Hello.'], deferring, async (agent) => {
      await agent.run('Refund');
      await agent.cancel();
      await agent.run('Hello');
    });
    await check(file, { turns: 2 });
  });

  test('a refusal, broken JSON, an unknown tool and a reply that was cut off', async () => {
    const script = [
      refundOf(900),
      calling('refund', '{"or'),
      calling('nothing'),
      { ...LOOKUP, finish: 'length' },
      'Sorry.',
    ];
    await check(await record(script, { transport: {} }), { calls: 4 });
  });

  test('a loop', async () => {
    await check(await record(() => LOOKUP), { calls: 5 });
  });

  test('an unknown write, and the question that it caused', async () => {
    const { tools, refund } = shop();
    refund.execute.mockRejectedValueOnce(new Error('socket hang up'));
    const file = await record([refundOf(5), refundOf(6), 'Done.'], { tools }, async (agent) => {
      expect((await agent.run('Refund')).reason).toBe('write_result_unknown');
      await agent.run('Try again');
    });
    await check(file, { turns: 2, calls: 2 });
  });

  test('steering, a clear and a secret in the prompt', async () => {
    let live;
    const steered = () => {
      live.steer('Also look it up.');
      return 'Hello.';
    };
    const instructions = `Use sk-${'a1'.repeat(12)}.`;
    const file = await record([steered, LOOKUP, 'Done.', 'Fresh.'], { instructions }, async (agent) => {
      live = agent;
      await agent.run('Hi');
      await agent.clear();
      await agent.run('Hi');
    });
    await check(file, { turns: 2, calls: 1 }, { instructions });
  });

  test('compaction', async () => {
    const { tools, lookup } = shop();
    lookup.execute.mockImplementation(({ order }) => `${order} ${'words '.repeat(400)}`);
    let orders = 0;
    const model = (request) =>
      request.tools.length > 0 && orders++ < 14 ? calling('lookup', { order: String(orders) }) : 'Enough.';
    const file = await record(model, { tools, maxContextTokens: 8000 });
    expect(readFileSync(file, 'utf8')).toContain('"purpose":"summary"');
    await check(file, { calls: 14 }, { maxContextTokens: 8000 });
  });
});
