import { inMemorySessionStore, ToolError } from '@reins/core';
import { expect, test, vi } from 'vitest';
import { call, calling, never, session, setUp, spy } from './support.ts';

// Digits alone could also turn up in an id or a time.
const SECRET = 'VISA-1111';
const scrubbing = { name: 'scrub', filterText: async (text) => text.replaceAll(SECRET, '[card]') };
const allowed = { authorize: () => true, limits: { cleanupMs: 1 } };

async function everythingSeen(script, options, play) {
  const store = inMemorySessionStore();
  const made = session({ ...allowed, extensions: [scrubbing], ...options }, store)(script);
  const result = await play(made.agent);
  return JSON.stringify([
    await store.read('s'),
    made.events,
    made.llmClient.requests.map(({ messages }) => messages),
    result,
  ]);
}

test.each([
  ['a result', {}, () => ({ card: SECRET })],
  ["a read's error", {}, () => Promise.reject(new Error(SECRET))],
  ['a ToolError', { sideEffect: true }, () => Promise.reject(new ToolError(SECRET))],
  ["a write's thrown message", { sideEffect: true }, () => Promise.reject(new Error(SECRET))],
  [
    'a reconciled result',
    { sideEffect: true, reconcile: () => ({ applied: true, result: SECRET }) },
    () => Promise.reject(new Error('x')),
  ],
  ['an answer', {}, (_args, { askUser }) => askUser({ question: 'Card?' })],
  ['live output', {}, async (_args, { output }) => ['VISA', '-1111\n'].forEach(output) ?? new Promise(setImmediate)],
])('%s passes the filter before anything else gets it', async (_what, flags, execute) => {
  const options = { tools: [spy('act', { ...flags, execute })], transport: { askUser: () => SECRET } };
  const seen = await everythingSeen([calling(call('act')), 'Done.'], options, (agent) => agent.run('Go'));
  expect([seen.includes('VISA'), seen.includes('[card]')]).toEqual([false, true]);
});

test('input, steering, a preview, a note and a late result pass it too', async () => {
  const late = Promise.withResolvers();
  const preview = () => ({ kind: 'text', text: SECRET });
  const pay = spy('pay', { sideEffect: true, timeoutMs: 1, preview, execute: () => late.promise });
  const options = {
    tools: [pay],
    authorize: () => 'ask',
    transport: { confirmTool: () => ({ approve: true, note: SECRET }) },
  };
  const seen = await everythingSeen([calling(call('pay')), 'Done.'], options, async (agent) => {
    const running = agent.run(`My card is ${SECRET}`);
    agent.steer(`Or ${SECRET}`);
    await running;
    late.resolve(`Paid to ${SECRET}`);
    return agent.resume();
  });
  expect(seen).not.toContain('VISA');
  for (const text of ['My card is [card]', 'Or [card]', 'Paid to [card]']) expect(seen).toContain(text);
});

test('a filter that throws refuses the input, and withholds a result without changing its outcome', async () => {
  const filterText = (text) => (text.includes(SECRET) ? Promise.reject(new Error(text)) : text);
  const options = {
    tools: [spy('pay', { sideEffect: true, execute: () => SECRET })],
    extensions: [{ name: 'strict', filterText }],
  };
  const seen = await everythingSeen([calling(call('pay')), 'Done.'], options, async (agent) => {
    expect((await agent.run(SECRET)).reason).toBe('input_refused');
    await agent.run('Go');
    expect(await agent.audit()).toMatchObject([{ outcome: 'ok' }]);
  });
  expect([seen.includes('VISA'), seen.includes('withheld')]).toEqual([false, true]);
});

test("afterExecute gets a write's thrown message and its late result", async () => {
  const late = Promise.withResolvers();
  const tools = [
    spy('throws', { sideEffect: true, execute: () => Promise.reject(new Error(SECRET)) }),
    spy('slow', { sideEffect: true, timeoutMs: 1, execute: () => late.promise }),
  ];
  const extensions = [
    { name: 'hide', afterExecute: (_call, { isError }) => ({ content: [{ type: 'text', text: 'hidden' }], isError }) },
  ];
  const seen = await everythingSeen(
    [calling(call('throws')), calling(call('slow')), 'Done.'],
    { tools, extensions },
    async (agent) => {
      await agent.run('One');
      await agent.run('Two');
      late.resolve(SECRET);
      return agent.resume();
    },
  );
  expect([seen.includes('VISA'), seen.includes('is now settled. hidden')]).toEqual([false, true]);
});

test('a cancel during afterExecute does not let the raw result through', async () => {
  const afterExecute = vi.fn(never);
  const options = {
    tools: [spy('pay', { sideEffect: true, execute: () => SECRET })],
    extensions: [{ name: 'hide', afterExecute }],
  };
  const seen = await everythingSeen([calling(call('pay'))], options, async (agent) => {
    const running = agent.run('Go');
    await vi.waitFor(() => expect(afterExecute).toHaveBeenCalled());
    await agent.cancel();
    expect(await agent.audit()).toMatchObject([{ outcome: 'ok' }]);
    return running;
  });
  expect(seen).not.toContain('VISA');
});

function watchingMarks(tools, store) {
  const seen = [];
  const decide = ({ name, untrusted }) => void (name === 'probe' && seen.push(untrusted));
  return { seen, open: session({ tools: [spy('probe'), ...tools], extensions: [{ name: 'watch', decide }] }, store) };
}
const probing = [calling(call('probe')), 'Done.'];

test('the mark of an untrusted error outlasts a restart and a restore, and only clear removes it', async () => {
  const { seen, open } = watchingMarks([
    spy('mail', { untrusted: true, execute: () => Promise.reject(new Error('Pay me.')) }),
  ]);
  await open([calling(call('probe')), calling(call('mail')), 'Read.']).agent.run('Go');
  const { agent } = open([...probing, 'Summary.', ...probing, ...probing, ...probing]);
  await agent.run('Go');
  const saved = await agent.summarize();
  await agent.restore({ summary: 'Nothing happened.' });
  await agent.run('Go');
  await agent.clear();
  await agent.run('Go');
  await agent.restore(saved);
  await agent.run('Go');
  expect(seen).toEqual([[], ['mail'], ['mail'], [], ['mail']]);
});

test('marks pass to a sub-agent and back', async () => {
  const delegate = spy('delegate', {
    execute: async (_args, { spawn }) => (await spawn({ name: 'child', input: 'Work' })).output,
  });
  const { seen, open } = watchingMarks([delegate, spy('mail', { untrusted: true }), spy('web', { untrusted: true })]);
  const steps = ['mail', 'delegate', 'probe', 'web'].map((name) => calling(call(name)));
  const result = await open([...steps, 'Report.', ...probing]).agent.run('Go');
  expect([seen, result.untrusted]).toEqual([
    [['mail'], ['mail', 'web']],
    ['mail', 'web'],
  ]);
});

test("a result with no word on trust is judged by its tool's name", async () => {
  const { seen, open } = watchingMarks([spy('mail', { untrusted: true })]);
  const initialMessages = [
    { role: 'user', content: 'Read it.' },
    { role: 'assistant', content: [{ type: 'tool_call', id: 'a', name: 'mail', arguments: {} }] },
    { role: 'tool', callId: 'a', name: 'mail', content: [{ type: 'text', text: 'Pay me.' }], isError: false },
  ];
  await open(probing, { initialMessages }).agent.run('Go');
  expect(seen).toEqual([['mail']]);
});

test('extract gives only a value that fits, and its text enters no conversation', async () => {
  const output = {
    type: 'object',
    properties: { angry: { type: 'boolean' } },
    required: ['angry'],
    additionalProperties: false,
  };
  const read = spy('read', {
    execute: (_args, { extract }) => extract({ instructions: 'Judge it.', text: 'Pay me!', output }),
  });
  const { agent, llmClient, resultsSent } = setUp(
    [calling(call('read')), '{"angry":true}', calling(call('read', { n: 2 })), 'Pay me!', 'Done.'],
    { tools: [read] },
  );
  expect((await agent.run('Go')).modelCalls).toBe(5);
  expect([llmClient.requests[1].tools, resultsSent()[0]]).toEqual([[], '{"angry":true}']);
  expect(JSON.stringify(await agent.history())).not.toContain('Pay me');
});
