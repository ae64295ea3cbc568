import { textOf } from '@reins/core';
import { type ScriptedReply, scriptedClient } from '@reins/core/testing';

interface Order {
  id: string;
  item: string;
  refundable: number;
}

const call = (name: string, args: object = {}) => ({ calls: [{ name, arguments: args }] });
const say = (text: string) => ({ text: text.split(/(?<= )/) });
const describe = ({ id, item, refundable }: Order) => `Order ${id}: ${item}, with $${refundable} to refund.`;

function afterCall(name: string, result: string, request: string): ScriptedReply {
  // An approver's note comes before the result.
  const value = JSON.parse(result.slice(result.lastIndexOf('\n') + 1));
  if (name === 'listOrders') return say(value.map(describe).join('\n'));
  if (name === 'createRefund') return say(`I have refunded $${value.amount} on order ${value.order}.`);
  if (!/refund/i.test(request) || !value.refundable) return say(describe(value));
  const amount = Number(/\$(\d+(?:\.\d+)?)/.exec(request)?.[1] ?? value.refundable);
  return call('createRefund', { id: value.id, body: { amount } });
}

/** Plays the model, so that the example needs no key. Any other `LlmClient` can take its place. */
export const llmClient = scriptedClient(({ messages }) => {
  const last = messages.at(-1);
  const request = textOf(messages.findLast(({ role }) => role === 'user')?.content ?? []);
  if (last?.role === 'tool' && !last.isError) return afterCall(last.name, textOf(last.content), request);
  if (last?.role === 'tool')
    return say(last.name === 'createRefund' ? 'No refund was made.' : 'I cannot find that order.');
  const id = /order #?(\d+)/i.exec(request)?.[1];
  if (id) return call('getOrder', { id });
  return /order/i.test(request) ? call('listOrders') : say('I am a script. Try "Show my orders" or "Refund order 7".');
});
