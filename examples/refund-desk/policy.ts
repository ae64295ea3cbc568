import type { LimitStore, RuleCall } from '@reins/policy';
import { allow, ask, cardNumbers, createPolicy, deny, limit, rule, scrub } from '@reins/policy';
import type { DeskTools } from './tools.ts';

export function deskPolicy({ lookUpOrder, refund }: DeskTools, store: LimitStore) {
  const orderOf = async ({ args, earlier }: RuleCall<{ order: string }>) =>
    (await earlier(lookUpOrder)).findLast((call) => call.args.order === args.order)?.result;
  const twoManagers = ask('That is over $5,000.', { role: 'manager', count: 2 });
  const rules = [
    rule('paid-for', refund, async (call) => {
      const order = await orderOf(call);
      if (!order) return deny('Look the order up first.');
      return call.args.amount <= order.refundable ? allow() : deny(`Only $${order.refundable} can be refunded.`);
    }),
    limit('daily', refund, {
      amount: ({ args }) => args.amount,
      per: async (call) => (await orderOf(call))?.customer,
      max: 500,
      windowMs: 86_400_000,
      above: ask('That is over $500 in a day for this customer.'),
    }),
    rule('large', refund, ({ args }) => args.amount > 5000 && twoManagers),
    rule('after-email', refund, ({ untrusted }) => untrusted.length > 0 && ask('The agent has read outside text.')),
  ];
  return [scrub(cardNumbers), createPolicy({ rules, store })];
}
