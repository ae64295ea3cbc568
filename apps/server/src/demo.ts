import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Authorize, type LlmClient, type LlmRequest, type ReplyPart, ToolError, textOf, tool } from '@reins/core';
import { readTextFile } from '@reins/node-kit';

export const DEMO_NOTICE = 'Demo: the model is scripted, and no AI is called. Try “Refund order 7”.';

const ORDERS: Record<string, { item: string; amount: number }> = {
  7: { item: 'Walnut desk lamp', amount: 84 },
  8: { item: 'Linen apron', amount: 32 },
  9: { item: 'Espresso machine', amount: 1250 },
};
const LARGEST_REFUND = 500;
const WORD_MS = 20;
const GREETING = `This is a scripted demo, with no AI behind it. "Where is order 8?" shows a read. "Refund order 7" shows a write that waits for your approval, and "Refund order 9" one that the policy denies.`;

export function demoProject(root: string) {
  const ledger = join(root, 'refunds.jsonl');
  const refunds = async () =>
    ((await readTextFile(ledger)) ?? '')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const isRefunded = async (order: string) => (await refunds()).some((refund) => refund.order === order);
  const properties = { order: { type: 'string' } };

  const lookUp = tool({
    name: 'look_up_order',
    description: 'Reads an order.',
    parameters: { type: 'object', properties, required: ['order'] },
    async execute({ order }) {
      if (!Object.hasOwn(ORDERS, order)) throw new ToolError(`There is no order ${order}.`);
      return { order, ...ORDERS[order], state: (await isRefunded(order)) ? 'refunded' : 'delivered' };
    },
  });
  const refund = tool({
    name: 'refund_order',
    description: 'Refunds an order.',
    parameters: {
      type: 'object',
      properties: { ...properties, amount: { type: 'number', exclusiveMinimum: 0 } },
      required: ['order', 'amount'],
    },
    sideEffect: true,
    async execute({ order, amount }, { idempotencyKey }) {
      await appendFile(ledger, `${JSON.stringify({ order, amount, idempotencyKey })}\n`);
      return `Refunded $${amount} on order ${order}.`;
    },
    reconcile: async (_args, { idempotencyKey }) => ({
      applied: (await refunds()).some((each) => each.idempotencyKey === idempotencyKey),
    }),
  });
  const authorize: Authorize = ({ sideEffect, arguments: args }) =>
    !sideEffect || (args.amount <= LARGEST_REFUND && 'ask');
  return { instructions: 'You handle refunds.', tools: [lookUp, refund], authorize };
}

function script({ messages, tools }: LlmRequest): [text: string, call?: string, args?: object] {
  const request = textOf(messages.findLast((message) => message.role === 'user')?.content.slice(0, 1) ?? []);
  const wantsRefund = /refund/i.test(request);
  const order = /\d+/.exec(request)?.[0] ?? (wantsRefund ? '7' : undefined);
  const last = messages.at(-1);
  if (!order || !tools.some(({ name }) => name === 'look_up_order')) return [GREETING];
  if (last?.role !== 'tool') return [`Let me look at order ${order}.`, 'look_up_order', { order }];
  const result = textOf(last.content);
  if (last.name === 'refund_order')
    return [last.isError ? 'The refund was not allowed, so nothing was paid.' : `Done. ${result}`];
  if (last.isError) return [`I found no order ${order}. There are orders 7, 8 and 9.`];
  const { item, amount, state } = JSON.parse(result);
  const summary = `Order ${order} (${item}, $${amount}) has been ${state}.`;
  if (!wantsRefund || state === 'refunded') return [summary];
  return [`${summary} I will refund it in full.`, 'refund_order', { order, amount }];
}

export const demoClient: LlmClient = {
  provider: 'demo',
  model: 'scripted-demo',
  origin: 'scripted-demo',
  async generate(request) {
    const [text, name, args] = script(request);
    for (const word of text.split(/(?<= )/)) request.onText(await sleep(WORD_MS, word, { signal: request.signal }));
    const content: ReplyPart[] = [{ type: 'text', text }];
    if (name) content.push({ type: 'tool_call', name, arguments: JSON.stringify(args) });
    const tokensIn = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
    return {
      content,
      finish: 'stop',
      usage: { inputTokens: tokensIn(request.messages), outputTokens: tokensIn(content) },
    };
  },
};
