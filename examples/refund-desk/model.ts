import { textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';

/** Plays the model, so that the example needs no key: it looks the order up, refunds it and reports. */
export const llmClient = scriptedClient(({ messages }) => {
  const last = messages.findLast(({ role }) => role === 'tool');
  if (last?.role !== 'tool') {
    const order = /order (\w+)/.exec(textOf(messages[0]?.content ?? []))?.[1];
    return { calls: [{ name: 'look_up_order', arguments: { order } }] };
  }
  const result = textOf(last.content);
  if (last.name === 'look_up_order') return { calls: [{ name: 'refund', arguments: result }] };
  return last.isError ? `No refund was made. ${result}` : result;
});
