// The contract kit's staged replies, in each protocol.
import { ANTHROPIC, CHAT, RESPONSES, refusal } from './endpoint.mjs';
import { anthropic, chat, responses, sse } from './frames.mjs';

const tokens = (usage) => usage && { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };

/** For each protocol, the frames of a reply's content and those that end it. */
const framesOf = {
  [CHAT]: ({ text, calls, ending, usage }) => [
    [
      ...text.map((content) => chat.delta({ content })),
      ...calls.map((call, n) => chat.fragment(chat.call(n, `c${n}`, call.name, JSON.stringify(call.arguments)))),
    ],
    [
      {
        ...chat.delta({}, ending),
        usage: usage && { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens },
      },
      chat.DONE,
    ],
  ],
  [ANTHROPIC]: ({ text, calls, ending, usage }) => [
    [
      { type: 'message_start', message: {} },
      ...text.flatMap((piece, n) => anthropic.say(n, piece)),
      ...calls.flatMap((call, n) => anthropic.use(text.length + n, `c${n}`, call.name, JSON.stringify(call.arguments))),
    ],
    [
      {
        type: 'message_delta',
        delta: { stop_reason: ending === 'length' ? 'max_tokens' : 'end_turn' },
        usage: tokens(usage),
      },
      { type: 'message_stop' },
    ],
  ],
  [RESPONSES]: ({ text, calls, ending, usage }) => [
    [
      ...text.map((delta) => ({ type: 'response.output_text.delta', delta })),
      ...calls.map((call, n) => ({
        type: 'response.output_item.done',
        item: responses.call(n, call.name, JSON.stringify(call.arguments)),
      })),
    ],
    [{ type: ending === 'length' ? 'response.incomplete' : 'response.completed', response: { usage: tokens(usage) } }],
  ],
};

function play(format, reply, apiKey) {
  if (reply.refusal === 'authentication') return refusal(`Incorrect API key provided: ${apiKey}`, 401);
  if (reply.refusal) return refusal('prompt is too long: 9000 tokens > 8192 maximum');
  const [content, end] = framesOf[format](reply);
  if (reply.ending === 'hanging') return sse(content, { hang: true });
  return sse(reply.ending === 'broken' ? content : [...content, ...end]);
}

/** The last reply is repeated, for a client that tries again. */
export const scriptFor = (format, replies, apiKey) =>
  [...replies, ...Array(5).fill(replies.at(-1))].map((reply) => play(format, reply, apiKey));
