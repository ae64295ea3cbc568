import { expect, test, vi } from 'vitest';
import { call, calling, session, setUp, spy } from './support.ts';

const saying = (name, decision) => ({ name, decide: () => decision });
const verdict = (action, rule, more) => ({ action, rule, reason: `${rule} says ${action}.`, ...more });
const deferring = { confirmTool: () => 'defer' };

async function fateOf(options, flags = { sideEffect: true }) {
  const pay = spy('pay', flags);
  const made = setUp([calling(call('pay')), 'Done.'], { tools: [pay], transport: deferring, ...options });
  return { ...made, pay, result: await made.agent.run('Go', { context: { user: 'clerk' } }) };
}

const ORDERS = [
  [0, 1, 2],
  [2, 1, 0],
  [1, 2, 0],
];

test.each(ORDERS)('the strictest verdict wins, in the order %i %i %i', async (...order) => {
  const from = (actions) =>
    order.map((place) => saying(`e${place}`, actions[place] && verdict(actions[place], `r${place}`)));
  expect((await fateOf({ extensions: from(['allow', 'ask', 'deny']) })).result.denials).toMatchObject([
    { reason: 'r2 says deny.' },
  ]);
  expect((await fateOf({ extensions: from(['allow', 'ask', undefined]) })).result.pendingApprovals).toMatchObject([
    { rules: ['r1'] },
  ]);
  expect((await fateOf({ extensions: from(['allow', undefined, undefined]) })).pay.runs).toMatchObject([
    { allowedBy: 'authorize' },
  ]);
});

test('asks add up: every reason is shown, and needs for one role merge to the largest count', async () => {
  const { result } = await fateOf({
    permissionEngine: { decide: () => verdict('ask', 'engine') },
    authorize: () => verdict('ask', 'host', { needs: [{ role: 'manager', count: 1 }] }),
    extensions: [
      saying('rules', [
        verdict('ask', 'large', { needs: [{ role: 'manager', count: 2 }] }),
        verdict('ask', 'abroad', { needs: [{ role: 'finance', count: 1 }] }),
      ]),
    ],
  });
  expect(result.pendingApprovals).toMatchObject([
    {
      rules: ['engine', 'host', 'large', 'abroad'],
      reason: 'engine says ask. host says ask. large says ask. abroad says ask.',
      needs: [
        { role: 'manager', count: 2 },
        { role: 'finance', count: 1 },
      ],
      request: 'Go',
    },
  ]);
});

test("the model reads a rule's reason and may put the call right, but not after a plain no", async () => {
  const [text] = (await fateOf({ authorize: () => verdict('deny', 'paid-for') })).resultsSent();
  expect(text).toMatch(/paid-for says deny.*call again/s);
  expect(text).not.toMatch(/Do not retry/);
  expect((await fateOf({ authorize: () => false })).resultsSent()[0]).toMatch(/Do not retry/);
});

test.each([
  ['throws', () => Promise.reject(new Error('secret host name'))],
  ['returns true', () => true],
  ['returns an unknown action', () => ({ action: 'maybe', reason: '' })],
  ['needs nobody', () => verdict('ask', 'r', { needs: [{ role: 'manager', count: 0 }] })],
  ['gives its needs as one object', () => verdict('ask', 'r', { needs: { role: 'manager', count: 1 } })],
])('an extension that %s denies', async (_what, decide) => {
  const { result, pay, resultsSent } = await fateOf({ authorize: () => true, extensions: [{ name: 'rules', decide }] });
  expect([result.denials.length, pay.runs]).toEqual([1, []]);
  expect(resultsSent()[0]).not.toContain('secret');
});

test('a shadow verdict decides nothing, and shows in the event and the audit', async () => {
  const extensions = [saying('rules', verdict('deny', 'trial', { shadow: true }))];
  const shadow = [{ rule: 'trial', action: 'deny', reason: 'trial says deny.' }];
  const { agent, eventsOf } = await fateOf({ authorize: () => true, extensions });
  expect(eventsOf('permission_decision')).toMatchObject([{ outcome: 'allow', shadow }]);
  expect(await agent.audit()).toMatchObject([{ outcome: 'ok', rules: ['authorize'], shadow }]);
  const allowing = [saying('rules', verdict('allow', 'trial', { shadow: true }))];
  expect((await fateOf({ extensions: allowing })).result.status).toBe('suspended');
});

test('with askUnlessAllowed, only a rule or authorize lets a write through', async () => {
  const open = { askUnlessAllowed: true, permissionEngine: { decide: () => verdict('allow', 'full-access') } };
  expect((await fateOf(open, { sideEffect: true, needsApproval: false })).result.status).toBe('suspended');
  expect((await fateOf(open, {})).result.status).toBe('completed');
  expect((await fateOf({ ...open, extensions: [saying('rules', verdict('allow', 'small'))] })).pay.runs).toHaveLength(
    1,
  );
});

test("decide binds a sub-agent's calls", async () => {
  const pay = spy('pay', { sideEffect: true, needsApproval: false });
  const delegate = spy('delegate', { execute: (_args, { spawn }) => spawn({ name: 'child', input: 'Pay' }) });
  const decide = ({ name }) => (name === 'pay' ? verdict('deny', 'never') : undefined);
  const { agent } = setUp([calling(call('delegate')), calling(call('pay')), 'No.', 'No.'], {
    tools: [pay, delegate],
    extensions: [{ name: 'rules', inherit: 'none', decide }],
  });
  await agent.run('Go', { context: { user: 'clerk' } });
  expect(await agent.audit()).toMatchObject([{ outcome: 'denied', rules: ['never'], requestedBy: 'clerk' }]);
  expect(pay.runs).toEqual([]);
});

test('a write that loses the race for its reservation waits, and is reserved as approved afterwards', async () => {
  const reserve = vi.fn(({ approvedRules }) => (approvedRules.includes('daily') ? undefined : verdict('ask', 'daily')));
  const release = vi.fn();
  const pay = spy('pay', { sideEffect: true });
  const open = session({
    tools: [pay],
    authorize: () => true,
    transport: deferring,
    extensions: [{ name: 'limit', reserve, release }],
  });
  const [{ callId, rules }] = (await open([calling(call('pay'))]).agent.run('Go')).pendingApprovals;
  expect([rules, pay.runs, release.mock.calls.length]).toEqual([['daily'], [], 1]);
  await open(['Done.']).agent.resume({ decisions: { [callId]: true } });
  expect([pay.runs.length, reserve.mock.lastCall[0].writeId, release.mock.calls.length]).toEqual([1, callId, 1]);
});

test('a reservation is kept while its write is unknown, and given back when a person finds nothing', async () => {
  const release = vi.fn();
  const pay = spy('pay', { sideEffect: true, execute: () => Promise.reject(new Error('socket hang up')) });
  const open = session({ tools: [pay], authorize: () => true, extensions: [{ name: 'limit', release }] });
  const [{ callId }] = (await open([calling(call('pay'))]).agent.run('Go')).pendingWrites;
  expect(release).not.toHaveBeenCalled();
  await open([]).agent.resolveWrite(callId, { applied: false, by: 'lead' });
  expect(release.mock.calls).toMatchObject([[{ name: 'pay', writeId: callId }, {}]]);
});

test('rules see earlier successes with their real arguments, across a compaction and a restart, until a clear', async () => {
  const seen = [];
  const decide = async ({ name }, handle) => void (name === 'pay' && seen.push(await handle.calls('get')));
  const get = spy('get', {
    execute: ({ id }) => (id ? { id, rows: 'x'.repeat(id === 2 ? 60_000 : 1) } : Promise.reject(new Error('no'))),
  });
  const open = session({ tools: [get, spy('pay')], extensions: [{ name: 'rules', decide }] });
  const { agent } = open([
    calling(call('get', { id: 1 }), call('get'), call('get', { id: 2 })),
    'One.',
    'Two.',
    'Three.',
    'Summary.',
  ]);
  for (const input of ['A', 'B', 'C']) await agent.run(input);
  expect((await agent.compact()).status).toBe('success');
  const later = open([calling(call('pay')), 'Done.', calling(call('pay')), 'Done.']).agent;
  await later.run('Pay');
  await later.clear();
  await later.run('Pay');
  expect(seen).toMatchObject([[1, 2].map((id) => ({ args: { id }, result: { id }, untrusted: false })), []]);
});
