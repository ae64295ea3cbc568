import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ToolError, tool } from '@reins/core';
import { readTextFile } from '@reins/node-kit';
import { ask, cardNumbers, createPolicy, deny, type LimitStore, limit, rule, scrub } from '@reins/policy';
import type { Plugin } from '../tenants.ts';

const ORDERS: Record<string, { item: string; amount: number }> = {
  7: { item: 'Walnut desk lamp', amount: 84 },
  8: { item: 'Linen apron', amount: 32 },
  9: { item: 'Espresso machine', amount: 1250 },
  10: { item: 'Oak side table', amount: 420 },
  11: { item: 'Wool blanket', amount: 58 },
};
/** The bank's reply to a refund of this order is always lost. */
const UNLUCKY_ORDER = '11';
const HOUR_MS = 3_600_000;

interface Payment {
  order: string;
  amount: number;
}

const order = { type: 'string', title: 'Order' };
const payment = {
  type: 'object',
  properties: { order, amount: { type: 'number', title: 'Amount in dollars', exclusiveMinimum: 0 } },
  required: ['order', 'amount'],
};

/** The shop's books are one file. A refund that was taken back is a line with a negative amount. */
function demoTools(ledger: string) {
  const lines = async (): Promise<(Payment & { idempotencyKey: string })[]> =>
    ((await readTextFile(ledger)) ?? '')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const book = (line: Payment, idempotencyKey?: string) =>
    appendFile(ledger, `${JSON.stringify({ ...line, idempotencyKey })}\n`);
  const reconcile = async ({ order }: Payment, { idempotencyKey }: { idempotencyKey?: string }) => {
    if (order === UNLUCKY_ORDER) return undefined;
    return { applied: (await lines()).some((line) => line.idempotencyKey === idempotencyKey) };
  };

  const lookUp = tool({
    name: 'look_up_order',
    description: 'Reads an order.',
    parameters: { type: 'object', properties: { order }, required: ['order'] },
    async execute({ order }) {
      if (!Object.hasOwn(ORDERS, order)) throw new ToolError(`There is no order ${order}.`);
      const refunded = (await lines()).reduce((sum, line) => (line.order === order ? sum + line.amount : sum), 0);
      return { order, ...ORDERS[order], state: refunded > 0 ? 'refunded' : 'delivered' };
    },
  });
  const refund = tool({
    name: 'refund_order',
    description: 'Refunds an order.',
    parameters: payment,
    sideEffect: true,
    preview: ({ order, amount }) => ({ kind: 'text', text: `Pays $${amount} back for order ${order}.` }),
    async execute({ order, amount }, { idempotencyKey }) {
      await book({ order, amount }, idempotencyKey);
      if (order === UNLUCKY_ORDER) throw new Error('The bank did not reply.');
      return `Refunded $${amount} on order ${order}.`;
    },
    reconcile,
    undo: ({ order, amount }) => ({ name: 'reverse_refund', arguments: { order, amount } }),
  });
  const reverse = tool({
    name: 'reverse_refund',
    description: 'Takes a refund back.',
    parameters: payment,
    sideEffect: true,
    preview: ({ order, amount }) => ({ kind: 'text', text: `Charges $${amount} again for order ${order}.` }),
    async execute({ order, amount }, { idempotencyKey }) {
      await book({ order, amount: -amount }, idempotencyKey);
      return `Took back the refund of $${amount} on order ${order}.`;
    },
    reconcile,
  });
  return { lookUp, refund, reverse };
}

function demoPolicy({ lookUp, refund, reverse }: ReturnType<typeof demoTools>, store: LimitStore | undefined) {
  const manager = { role: 'manager', editable: ['amount'], overdueAfterMs: HOUR_MS, expireAfterMs: 24 * HOUR_MS };
  return createPolicy({
    store,
    rules: [
      rule('paid-for', refund, async ({ args, earlier }) => {
        const found = (await earlier(lookUp)).findLast((call) => call.args.order === args.order)?.result;
        if (!found) return deny('Look the order up first.');
        return args.amount > found.amount && deny(`Only $${found.amount} was paid for this order.`);
      }),
      rule('refund-size', refund, ({ args }) => {
        if (args.amount > 500) return deny('A refund over $500 cannot be made here.');
        return args.amount > 100
          ? ask('A refund over $100 needs a manager.', manager)
          : ask('Every refund is checked.');
      }),
      limit('daily-total', refund, {
        amount: ({ args }) => args.amount,
        max: 1000,
        windowMs: 24 * HOUR_MS,
        above: ask('That is over $1,000 of refunds today.', manager),
      }),
      rule('reversal', reverse, () => ask('This charges the customer again.')),
    ],
  });
}

export const buildDemoProject: Plugin = (root, host) => {
  const tools = demoTools(join(root, 'refunds.jsonl'));
  return {
    root,
    instructions: 'You handle refunds.',
    tools: Object.values(tools),
    extensions: [scrub(cardNumbers), demoPolicy(tools, host?.limitStore)],
  };
};
