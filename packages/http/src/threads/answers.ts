import { ApiError } from '../api-error.ts';
import type { Host } from '../host.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import { submitAnswer } from '../routes/answers.ts';
import type { Call } from '../routes/route.ts';
import { answerKeyPrefix, QUESTIONS } from '../routes/waiting.ts';
import { CALL_ID } from '../schemas.ts';
import { sessionIdOf } from '../session-key.ts';
import { failedResult, isClientCall } from './client-tools.ts';
import { checkNew, type Posted, type PostedResult } from './posted.ts';

async function questionsOf({ host }: Call, session: SessionRecord) {
  const info = await host.backend.sessionStore.info(session.key);
  return info ? QUESTIONS.itemsOf(info) : [];
}

/** A result as the text that the model will read. */
function textOfResult(host: Host, { output, isError }: PostedResult): string {
  checkNew(host, output, 'result');
  const given = typeof output === 'string' ? output : (JSON.stringify(output) ?? '');
  const text = /\S/.test(given) ? given : '(no output)';
  return isError ? failedResult(text) : text;
}

async function reply(call: Call, session: SessionRecord, callId: string, answer: string): Promise<void> {
  await submitAnswer(call, { kind: 'reply', answer: { answer } }, { callId, sessionId: sessionIdOf(session.key) });
}

/** The results that answer a question. The others are the server's own, or were taken before. */
async function repliesIn(call: Call, session: SessionRecord, { results, decisions }: Posted): Promise<PostedResult[]> {
  const { host, who } = call;
  const open = await questionsOf(call, session);
  const replies = results.filter((result) => open.some(({ callId }) => callId === result.callId));
  const last = results.at(-1);
  if (replies.length || decisions.length || !last || !CALL_ID.test(last.callId)) return replies;
  // A request that is sent again finds its question answered.
  return (await host.records.runByKey(who.tenant, `${answerKeyPrefix(QUESTIONS.run, last.callId)}0`)) ? [last] : [];
}

/** Gives a thread's answers in the way that the API would, with the same checks. It resolves to the ids of their calls. */
export async function submitAnswers(call: Call, session: SessionRecord, posted: Posted): Promise<string[]> {
  const replies = await repliesIn(call, session, posted);
  const decisions = posted.decisions.filter(({ callId }) => !replies.some((each) => each.callId === callId));
  const callIds = [...replies, ...decisions].map(({ callId }) => callId);
  if (!callIds.length) {
    throw new ApiError('invalid_request', 'The last message must be from the user, or answer a call that waits.');
  }
  checkNew(call.host, decisions, 'answers');
  for (const result of replies) await reply(call, session, result.callId, textOfResult(call.host, result));
  for (const { callId, answer } of decisions) {
    await submitAnswer(call, { kind: 'answer', answer }, { callId, sessionId: sessionIdOf(session.key) });
  }
  return callIds;
}

/**
 * A new message ends the calls that wait for the caller's own tools, since no later request will bring their results.
 * It resolves to whether there were any.
 */
export async function endClientCalls(call: Call, session: SessionRecord, { results }: Posted): Promise<boolean> {
  const { host, who } = call;
  const questions = host.clientTools?.length ? await questionsOf(call, session) : [];
  const own = questions.filter((question) => isClientCall(question) && question.requestedBy === who.user);
  for (const { callId } of own) {
    const result = results.find((each) => each.callId === callId);
    try {
      const none = failedResult('The page gave no result, and the user has sent a new message.');
      await reply(call, session, callId, result ? textOfResult(host, result) : none);
    } catch (error) {
      // The thread keeps a result that was refused, and would otherwise never take a message again.
      if (!(error instanceof ApiError) || !['invalid_request', 'body_too_large'].includes(error.code)) throw error;
      await reply(call, session, callId, failedResult("The page's result was refused."));
    }
  }
  return own.length > 0;
}
