import { appendFileSync } from 'node:fs';
import { allow, ask, createPolicy, limit, rule } from '@reins/policy';

const parameters = {
  type: 'object',
  properties: { customer: { type: 'string' }, amount: { type: 'number' } },
  required: ['customer', 'amount'],
};
const twoManagers = { role: 'manager', count: 2, editable: ['amount'], overdueAfterMs: 2000 };

export function buildProject(root, { limitStore }) {
  const payment = (name, sign) => ({
    name,
    description: 'Moves money.',
    parameters,
    sideEffect: true,
    execute: ({ amount }) => appendFileSync(`${root}/payments`, `${sign * amount}\n`) ?? 'Done.',
  });
  const rules = [
    rule('large', 'refund', ({ args }) => (args.amount > 5000 ? ask('That is over $5,000.', twoManagers) : allow())),
    limit('daily', 'refund', { amount: ({ args }) => args.amount, max: 7000, windowMs: 86_400_000 }),
    rule('reversal', 'reverse', ({ context }) => context.roles?.includes('manager') && allow()),
  ];
  return {
    root,
    tools: [
      { ...payment('refund', 1), undo: (args) => ({ name: 'reverse', arguments: args }) },
      payment('reverse', -1),
    ],
    extensions: [createPolicy({ store: limitStore, rules })],
    limits: { maxIterations: 5 },
  };
}
