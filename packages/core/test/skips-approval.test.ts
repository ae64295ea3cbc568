import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';

async function statusOf(skipsApproval, amount, options) {
  const pay = tool({
    name: 'pay',
    description: 'Pays.',
    parameters: {},
    sideEffect: true,
    skipsApproval,
    execute() {},
  });
  const llmClient = scriptedClient([{ calls: [{ name: 'pay', arguments: { amount } }] }, 'Paid.']);
  await using agent = new Agent({ llmClient, tools: [pay], transport: { confirmTool: () => 'defer' }, ...options });
  return (await agent.run('Pay.', { context: { most: 100 } })).status;
}

const isSmall = async ({ amount }, { context }) => amount <= context.most;

test('a tool can let one call go without approval', async () => {
  expect([await statusOf(isSmall, 100), await statusOf(isSmall, 101)]).toEqual(['completed', 'suspended']);
});

test.each([
  ['another answer than true', () => 'yes', {}],
  ['an error', () => Promise.reject(new Error('Down.')), {}],
  ["the host's rule", isSmall, { authorize: () => 'ask' }],
  ['askUnlessAllowed', isSmall, { askUnlessAllowed: true }],
])('%s still asks', async (_, skipsApproval, options) => {
  expect(await statusOf(skipsApproval, 1, options)).toBe('suspended');
});
