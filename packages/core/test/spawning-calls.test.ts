import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';

const plain = (name, more) => ({
  name,
  description: '',
  parameters: { type: 'object' },
  execute: () => 'Ok.',
  ...more,
});
const calling = (...names) => ({ calls: names.map((name) => ({ name })) });
const delegate = (childTools) =>
  plain('delegate', {
    childTools,
    execute: async (_args, { spawn }) => (await spawn({ name: 'child', input: 'Work', tools: childTools })).output,
  });

test('a call whose child has written is never said not to have started', async () => {
  const agent = new Agent({
    llmClient: scriptedClient([calling('delegate'), calling('reserve', 'refund')]),
    tools: [
      delegate(),
      plain('reserve', { sideEffect: true, needsApproval: false }),
      plain('refund', { sideEffect: true }),
    ],
    transport: { confirmTool: () => 'defer' },
  });
  await agent.run('Go');
  await agent.cancel();
  const { messages } = await agent.history();
  expect(textOf(messages.at(-1).content)).toMatch(/^Interrupted: .* It had run: reserve\.$/);
});

test.each([
  [{}, ['start', 'start', 'end', 'end']],
  [{ sideEffect: true, needsApproval: false }, ['start', 'end', 'start', 'end']],
  [{ needsApproval: true }, ['start', 'end', 'start', 'end']],
])('children whose tool has the flags %j run as %j', async (flags, expected) => {
  const order = [];
  const later = () => new Promise((resolve) => setImmediate(resolve, 'Ok.'));
  await new Agent({
    llmClient: scriptedClient([calling('delegate', 'delegate'), later, later, 'Done.']),
    tools: [delegate(['work']), plain('work', flags)],
    transport: { emit: ({ type }) => type.startsWith('subagent_') && order.push(type.slice('subagent_'.length)) },
  }).run('Go');
  expect(order).toEqual(expected);
});
