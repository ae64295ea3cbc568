import { inMemorySessionStore } from '@reins/core';
import { expect, test, vi } from 'vitest';
import { call, calling, session, setUp, spy } from './support.ts';

const hangUp = () => Promise.reject(new Error('socket hang up'));
const as = (user) => ({ context: { user } });

test("one person's write takes neither the key nor the result of another's", async () => {
  const pay = spy('pay', {
    sideEffect: true,
    idempotent: true,
    execute: (_args, { context }) => (context.user === 'ana' ? hangUp() : 'paid'),
  });
  const open = session({ tools: [pay], authorize: () => true, transport: { confirmTool: () => true } });
  const [unknown] = (await open([calling(call('pay', { n: 1 }))]).agent.run('Pay', as('ana'))).pendingWrites;
  const result = await open([calling(call('pay', { n: 1 })), 'Done.']).agent.run('Pay', as('bob'));
  expect(pay.runs.at(-1).idempotencyKey).not.toBe(unknown.key);
  expect(result.pendingWrites).toEqual([unknown]);
});

test.each([
  [
    'a message getter',
    () => ({
      get message() {
        throw new Error('No.');
      },
    }),
  ],
  [
    'a revoked proxy',
    () => {
      const { proxy, revoke } = Proxy.revocable({}, {});
      return revoke() ?? proxy;
    },
  ],
])('a tool that throws %s fails like any other', async (_what, make) => {
  const execute = () => {
    throw make();
  };
  const { agent } = setUp([calling(call('read')), calling(call('pay'))], {
    tools: [spy('read', { execute }), spy('pay', { sideEffect: true, execute })],
    authorize: () => true,
  });
  expect((await agent.run('Go')).reason).toBe('write_result_unknown');
});

function engineIn(mode) {
  const engine = { mode, decide: () => undefined, setMode: (next) => Object.assign(engine, { mode: next }) };
  return { permissionEngine: engine };
}

test.each([
  ['workspace-write', 'read-only', 'read-only'],
  ['read-only', undefined, 'read-only'],
  ['read-only', 'full-access', 'workspace-write'],
])('a session begun in %s and set to %s reopens in %s', async (begun, chosen, expected) => {
  const open = session({});
  const { agent } = open(['Hi.'], engineIn(begun));
  await agent.run('Hello');
  if (chosen) agent.setPermissionMode(chosen);
  await agent.close();
  const reopened = open([], engineIn('workspace-write')).agent;
  await reopened.load();
  expect(reopened.permissionMode).toBe(expected);
});

test('a dry run settles no real write, by a resume or by a retry', async () => {
  const pay = spy('pay', { sideEffect: true, idempotent: true, execute: hangUp });
  const open = session({ tools: [pay], authorize: () => true, transport: { confirmTool: () => true } });
  const { pendingWrites } = await open([calling(call('pay'))]).agent.run('Pay');
  const { agent } = open([calling(call('pay')), 'Done.']);
  agent.substituteTools(() => 'Pretend.');
  expect((await agent.resume()).pendingWrites).toEqual(pendingWrites);
  expect((await agent.run('Again')).pendingWrites).toEqual(pendingWrites);
});

test('the work of folding a reply grows in proportion to its calls', async () => {
  async function looksAtMessages(count) {
    const store = inMemorySessionStore();
    const open = session({ tools: [spy('read')], maxContextTokens: 1e6 }, store);
    await open([calling(...Array.from({ length: count }, (_, n) => call('read', { n }))), 'Done.']).agent.run('Go');
    let looks = 0;
    const counted = (message) => new Proxy(message, { get: (target, key) => ++looks && target[key] });
    const entries = (await store.read('s')).map((entry) =>
      entry.message ? { ...entry, message: counted(entry.message) } : entry,
    );
    vi.spyOn(store, 'read').mockResolvedValue(entries);
    await open([]).agent.load();
    return looks;
  }
  expect(await looksAtMessages(1000)).toBeLessThan(5 * (await looksAtMessages(250)));
});

test('under a lease that the host holds, the agent neither takes nor releases one', async () => {
  const store = inMemorySessionStore();
  const lease = await store.acquire('s');
  const [acquire, info] = [vi.spyOn(store, 'acquire'), vi.spyOn(store, 'info')];
  const { agent } = session({}, store)(['One.', 'Two.']);
  await agent.useLease(lease, { info: undefined });
  await agent.run('A', { executionId: 'a' });
  expect([(await agent.run('B')).output, agent.hasExecution('a'), agent.hasExecution('b')]).toEqual([
    'Two.',
    true,
    false,
  ]);
  await agent.close();
  expect([acquire.mock.calls, info.mock.calls]).toEqual([[], []]);
  expect((await store.info('s')).held).toBe(true);
});
