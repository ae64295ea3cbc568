import type { AgentContext, ElicitationSchema } from '@agentclientprotocol/sdk';
import { isRecord, type Question } from '@reins/core';

const ASK_USER_METHOD = '_reins/ask_user';
const NO_ANSWER = 'The user chose not to answer.';

/** Each way of asking resolves to `undefined` when the editor's reply is of no use. */
type Ask = (
  client: AgentContext,
  question: Question,
  scope: { sessionId: string; callId: string | undefined; signal: AbortSignal },
) => Promise<string | undefined>;

/** A field for the options, and one for the person's own words, as far as the question allows each. */
function formOf({ header, options = [], multiple, allowCustom = true }: Question): ElicitationSchema {
  const title = header ?? 'Answer';
  if (!options.length)
    return { type: 'object', properties: { answer: { type: 'string', title } }, required: ['answer'] };
  const answer = multiple
    ? { type: 'array', title, items: { type: 'string', enum: options } }
    : { type: 'string', title, enum: options };
  if (!allowCustom) return { type: 'object', properties: { answer }, required: ['answer'] };
  return { type: 'object', properties: { answer, other: { type: 'string', title: 'Or in your own words' } } };
}

export const askByForm: Ask = async (client, question, { sessionId, callId, signal }) => {
  const reply = await client.request(
    'elicitation/create',
    { mode: 'form', sessionId, toolCallId: callId, message: question.question, requestedSchema: formOf(question) },
    { cancellationSignal: signal },
  );
  if (reply.action !== 'accept' || !isRecord(reply.content)) return NO_ANSWER;
  const parts = [reply.content.answer, reply.content.other].flat();
  return parts.filter((part) => typeof part === 'string' && part.trim()).join(', ') || NO_ANSWER;
};

export const askByExtension: Ask = async (client, question, { sessionId, signal }) => {
  const reply = await client.request(ASK_USER_METHOD, { sessionId, ...question }, { cancellationSignal: signal });
  return isRecord(reply) && typeof reply.answer === 'string' ? reply.answer : undefined;
};
