import { recordResults, skipped } from '../calls/results.ts';
import { runCalls } from '../calls/run-calls.ts';
import { requestReply } from '../context/fitting.ts';
import type { Reply } from '../context/model-call.ts';
import { CONTENT_FILTERED, DOOM_LOOP, LENGTH_TRUNCATED, MAX_ITERATIONS, NO_OUTPUT, WRITE_UNKNOWN } from '../endings.ts';
import { callsOf, openCalls, syntheticMessage, textContent, textOf } from '../messages.ts';
import type { Ending } from '../result.ts';
import type { EntryBody } from '../session/entries.ts';
import type { Turn } from '../turn.ts';
import { concludeAnswer } from './answer.ts';

/** The loop. Each round reads what to do next from the journal, so a new turn and a resumed one are the same here. */
export async function runLoop(turn: Turn): Promise<Ending> {
  const cap = turn.child?.spec.maxIterations ?? turn.runtime.limits.maxIterations ?? 100;
  let allowed = cap;
  let rejectedAnswers = 0;
  for (let iterations = 0; ; iterations++) {
    const calls = openCalls(turn.conversation.messages);
    const halt = calls.length ? await runCalls(turn, calls) : undefined;
    if (turn.hasUnknownWrite) return WRITE_UNKNOWN;

    const last = turn.conversation.messages.at(-1);
    if (last?.role === 'assistant' && !calls.length && !isSteered(turn)) {
      const ending = await concludeAnswer(turn, textOf(last.content), rejectedAnswers++);
      if (ending) return ending;
    }
    turn.signal.throwIfAborted();
    if (halt) return halt;
    if (turn.repeats.isTripped) return DOOM_LOOP;
    if (iterations >= allowed) {
      if (!(await mayGoOn(turn, iterations))) return MAX_ITERATIONS;
      allowed += cap;
      turn.emit({ type: 'iterations_extended', iterations });
    }

    const news = takeInbox(turn);
    if (news.length) await turn.commit(...news);
    const ending = await recordReply(turn, await requestReply(turn));
    if (ending) return ending;
  }
}

export function isSteered({ child, runtime }: Turn): boolean {
  return !child && runtime.inbox.some((message) => !message.synthetic);
}

export function takeInbox({ child, runtime }: Turn): EntryBody[] {
  if (child || !runtime.inbox.length) return [];
  const { inbox } = runtime;
  runtime.inbox = [];
  return inbox.map((message) => ({ type: 'message', message }));
}

async function mayGoOn(turn: Turn, iterations: number): Promise<boolean> {
  const { transport } = turn.runtime.options;
  if (turn.child || !transport?.onMaxIterations) return false;
  const answer = await turn.wait(transport.onMaxIterations(iterations, structuredClone(turn.conversation.messages)));
  if (answer?.action !== 'new_instruction') return answer?.action === 'continue';
  await turn.commit({
    type: 'message',
    message: answer.message
      ? { role: 'user', content: textContent(String(answer.message)) }
      : syntheticMessage('Go on.'),
  });
  return true;
}

/** Only a whole answer, or a reply with calls, enters the conversation here. Any other ends the turn. */
async function recordReply(turn: Turn, { message, finish, usage, charges }: Reply): Promise<Ending | undefined> {
  const calls = callsOf(message);
  const text = textOf(message.content);
  turn.text = calls.length ? text || turn.text : text;
  turn.hasUnsavedText = false;

  const ending = finish === 'content_filter' ? CONTENT_FILTERED : calls.length ? undefined : flawOfAnswer(text, finish);
  if (ending) {
    turn.hasUnsavedText = true;
    await turn.commit(...charges);
    return ending;
  }
  const isCut = finish === 'length';
  turn.repeats.sawReply(isCut || calls.some((call) => call.invalidArguments));
  const messages = turn.conversation.messages.length;
  const baseline = usage?.inputTokens
    ? { origin: message.origin as string, tokens: usage.inputTokens, messages }
    : undefined;
  const unrun = isCut
    ? calls.map((call) => skipped(call, 'your reply was cut off at its token limit. Make smaller calls.'))
    : [];
  await recordResults(turn, unrun, { before: [...charges, { type: 'message', message, baseline }] });
  return undefined;
}

function flawOfAnswer(text: string, finish: Reply['finish']): Ending | undefined {
  if (finish === 'length') return LENGTH_TRUNCATED;
  return /\S/.test(text) ? undefined : NO_OUTPUT;
}
