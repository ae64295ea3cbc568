import { setTimeout as sleep } from 'node:timers/promises';
import { type LlmClient, type LlmRequest, type Message, type ReplyPart, textOf } from '@reins/core';

export const DEMO_NOTICE =
  'Demo: the model is scripted, no AI is called, and the costs are made up. Try “Refund order 7”.';

const WORD_MS = 20;
const GREETING = `This is a scripted demo, with no AI behind it. Try one of these:

- **Where is order 8?** shows a read.
- **Refund order 7** shows a write that waits for your approval. You can undo it from the audit trail.
- **Refund order 10** shows one that only a manager may approve.
- **Refund order 9** shows one that the policy denies.
- **Refund order 11** shows one whose outcome stays unknown until you settle it.
- **I want a refund** shows a question.`;
const WHICH_ORDER = { question: 'Which order should I refund?', options: ['Order 7', 'Order 8', 'Order 10'] };

type Line = [text: string, call?: string, args?: object];

const numberIn = (text: string) => /\d+/.exec(text)?.[0];
const lookUp = (order: string): Line => [`Let me look at order ${order}.`, 'look_up_order', { order }];

/** What the agent itself tells the model comes in user messages too, in brackets or tags. */
const isFromPerson = ({ role, content }: Message) => role === 'user' && !/^[[<]/.test(textOf(content));

function afterLookUp(result: string, wantsRefund: boolean): Line {
  const { order, item, amount, state } = JSON.parse(result);
  const summary = `Order ${order} (${item}, $${amount}) has been ${state}.`;
  if (!wantsRefund || state === 'refunded') return [summary];
  return [`${summary} I will refund it in full.`, 'refund_order', { order, amount }];
}

function script({ messages, tools }: LlmRequest): Line {
  const offers = (name: string) => tools.some((tool) => tool.name === name);
  const request = textOf(messages.findLast(isFromPerson)?.content.slice(0, 1) ?? []);
  const wantsRefund = /refund/i.test(request);
  const last = messages.findLast((message) => message.role === 'tool' || isFromPerson(message));
  if (!offers('look_up_order')) return [GREETING];
  if (last?.role !== 'tool') {
    const order = numberIn(request);
    if (order) return lookUp(order);
    return wantsRefund && offers('ask_user') ? ['I can do that.', 'ask_user', WHICH_ORDER] : [GREETING];
  }
  // An approver's note or edit comes first, in a part of its own.
  const result = textOf(last.content.slice(-1));
  if (last.name === 'ask_user') {
    const order = !last.isError && numberIn(result);
    return order ? lookUp(order) : ['I need the number of an order, so nothing was refunded.'];
  }
  if (last.name === 'refund_order') {
    return [last.isError ? 'The refund was not allowed, so nothing was paid.' : `Done. ${result}`];
  }
  return last.isError ? ['I found no such order. There are orders 7 to 11.'] : afterLookUp(result, wantsRefund);
}

export const demoClient: LlmClient = {
  provider: 'demo',
  model: 'scripted-demo',
  origin: 'scripted-demo',
  price: { input: 3, output: 15 },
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
