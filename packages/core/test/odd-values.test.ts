import { runInNewContext } from 'node:vm';
import { ConfigError, silentLogger, toolContent } from '@reins/core';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { call, calling, setUp, spy } from './support.ts';

const malformed = [{ type: 'text', value: 'hello' }];

test.each([
  ['a tool', { tools: [spy('read', { execute: () => toolContent(malformed) })] }],
  ['an extension', { extensions: [{ name: 'x', afterExecute: () => ({ content: malformed }) }] }],
  [
    'a new instruction',
    { limits: { maxIterations: 1 }, transport: { onMaxIterations: () => ({ action: 'new_instruction', message: 7 }) } },
  ],
])('malformed content from %s does not poison the session', async (_who, options) => {
  const { agent } = setUp([calling(call('read')), 'Done.'], { tools: [spy('read')], ...options });
  expect((await agent.run('Go')).output).toBe('Done.');
});

test.each([
  ['a malformed initial message', () => ({ initialMessages: [{ role: 'user', content: malformed }] })],
  ['a session id that no store can keep', () => ({ sessionId: 'a\ud800' })],
  ['sideEffects for sideEffect', () => ({ tools: [spy('pay', { sideEffects: true })] })],
  ['needs_approval for needsApproval', () => ({ tools: [spy('pay', { needs_approval: true })] })],
])('%s is refused', (_what, options) => {
  expect(() => setUp([], options())).toThrow(ConfigError);
});

test('a number that JSON cannot hold never reaches a tool', async () => {
  const pay = spy('pay');
  const { agent, resultsSent } = setUp([calling(call('pay', '{"amounts":[-1e999]}')), 'Done.'], { tools: [pay] });
  await agent.run('Go');
  expect([pay.runs, resultsSent()]).toEqual([[], [expect.stringContaining('too large')]]);
});

test('the approver and the model see what is in a Set or a Map', async () => {
  const parameters = z.object({ ids: z.array(z.string()).transform((ids) => new Set(ids)) });
  const erase = spy('erase', { sideEffect: true, parameters, execute: ({ ids }) => new Map([['erased', ids]]) });
  const shown = [];
  const { agent, resultsSent } = setUp([calling(call('erase', { ids: ['a'] })), 'Done.'], {
    tools: [erase],
    transport: { confirmTool: (request) => shown.push(request.arguments) > 0 },
  });
  await agent.run('Go');
  expect([shown, resultsSent()]).toEqual([[{ ids: ['a'] }], ['{"erased":["a"]}']]);
});

test('an approval holds for a schema with both a transform and a fresh default', async () => {
  let serial = 0;
  const parameters = z.object({ cents: z.number().transform((n) => n * 100), ref: z.number().default(() => ++serial) });
  const pay = spy('pay', { sideEffect: true, parameters });
  const { agent, eventsOf } = setUp([calling(call('pay', { cents: 2 })), 'Done.'], {
    tools: [pay],
    transport: { confirmTool: () => true },
  });
  await agent.run('Go');
  expect(pay.runs).toMatchObject([{ args: { cents: 200, ref: eventsOf('permission_decision')[0].arguments.ref } }]);
});

test('a schema from another realm is a schema', () => {
  expect(spy('read', { parameters: runInNewContext("({ type: 'object' })") }).name).toBe('read');
});

test("a host's error that quotes a call's arguments reaches the log only at debug level", async () => {
  const lines = { warn: [], debug: [] };
  const keep =
    (level) =>
    (_message, { error }) =>
      lines[level].push(error);
  const fail = ({ card }) => Promise.reject(new RangeError(`No card ${card}`));
  const { agent } = setUp([calling(call('read', { card: 1 }), call('pay', { card: 2 }))], {
    tools: [spy('read'), spy('pay', { sideEffect: true, execute: fail, reconcile: fail })],
    authorize: ({ name, arguments: args }) => name === 'pay' || fail(args),
    logger: { ...silentLogger, warn: keep('warn'), debug: keep('debug') },
  });
  await agent.run('Go');
  expect(lines).toEqual({ warn: ['RangeError', 'RangeError'], debug: ['No card 1', 'No card 2'] });
});

test("a client's text part with no text is left out", async () => {
  const reply = (...content) => ({ content: [{ type: 'text', text: null }, ...content], finish: 'stop' });
  const replies = [reply({ type: 'tool_call', name: 'read', arguments: '' }), reply({ type: 'text', text: 'Done.' })];
  const llmClient = { provider: 'own', model: 'm', origin: 'own', generate: async () => replies.shift() };
  expect((await setUp([], { llmClient, tools: [spy('read')] }).agent.run('Go')).output).toBe('Done.');
});
