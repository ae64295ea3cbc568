import { leftOpen, recordResults } from '../calls/results.ts';
import { strandedAsUnknown } from '../calls/write-records.ts';
import { recoverWrites } from '../calls/writes.ts';
import { refuseOversizedRequest } from '../context/fitting.ts';
import { outputInstructions, parseAnswer } from '../context/structured-answer.ts';
import {
  CLEANUP_PENDING,
  endingOfAbort,
  endingOfError,
  failed,
  NOTHING_TO_RESUME,
  SUSPENDED,
  WRITE_UNKNOWN,
} from '../endings.ts';
import { ReinsError } from '../errors.ts';
import { findApproval, normalizeDecision } from '../gate/approval.ts';
import { deepFreeze } from '../json.ts';
import { type ContentPart, openCalls, textContent, textOf, type UserMessage } from '../messages.ts';
import type { Decision } from '../ports/transport.ts';
import type { Ending, RunResult } from '../result.ts';
import type { EntryBody, TurnRecord } from '../session/entries.ts';
import type { Turn } from '../turn.ts';
import { onAbort, settlesWithin } from '../waiting.ts';
import { isSteered, runLoop, takeInbox } from './loop.ts';

/** With no input, the latest turn is carried on. */
export interface Opening {
  input?: ContentPart[];
  decisions?: Readonly<Record<string, Decision>>;
}

/** A run from end to end. Whatever goes wrong, it resolves, and announces one end. */
export async function playTurn(turn: Turn, opening: Opening): Promise<RunResult<unknown>> {
  const { runtime } = turn;
  const startedAt = performance.now();
  let hasBegun = false;
  const begin = (input: ContentPart[] | undefined) => {
    hasBegun = true;
    turn.emit({
      type: 'turn_begin',
      sessionId: runtime.journal.sessionId,
      input: input ?? [],
      resumed: !input,
      context: turn.context,
    });
  };

  let ending: Ending;
  try {
    ending = await runtime.journal.holding(() => playAsOwner(turn, opening, begin));
  } catch (error) {
    ending = endingOfError(error);
  }
  turn.isEnding = true;
  turn.abort.unlink();
  // Steering that the journal has not taken by now was for a request that it never took either.
  if (isSteered(turn)) runtime.inbox = runtime.inbox.filter((message) => message.synthetic);
  if (!hasBegun) begin(opening.input);

  const { usage, modelCalls, toolCalls, denials, executionId, text } = turn;
  if (ending.status === 'failed') turn.emit({ type: 'error', code: ending.reason, message: ending.error as string });
  turn.emit({ type: 'turn_end', ...ending, output: text, usage, durationMs: performance.now() - startedAt });
  const { approvals, writes } = runtime.pending(ending.reason === 'session_conflict');
  return {
    ...ending,
    output: ending.status === 'completed' && turn.outputSchema ? turn.parsed : text,
    executionId,
    modelCalls,
    toolCalls,
    usage,
    cleanupComplete: !runtime.stragglers.length,
    pendingWrites: writes,
    pendingApprovals: approvals,
    denials,
  } as RunResult<unknown>;
}

async function playAsOwner(
  turn: Turn,
  opening: Opening,
  begin: (input: ContentPart[] | undefined) => void,
): Promise<Ending> {
  const lost = () => turn.abort.abort(new ReinsError('session_conflict', 'Another owner has taken over the session.'));
  const unlisten = onAbort(turn.runtime.journal.lease?.signal, lost);
  let ending: Ending;
  try {
    if (!turn.child) await turn.wait(turn.runtime.load());
    const previous = turn.conversation.turn;
    const input = previous && (turn.child || previous.id === turn.executionId) ? undefined : opening.input;
    const request = input ?? (previous && turn.conversation.messages[previous.request]?.content);
    turn.request = textOf(request ?? []);
    turn.context = deepFreeze(input ? turn.context : previous?.context);
    begin(input);
    ending = (await (input ? openTurn(turn, input) : reopenTurn(turn, opening.decisions))) ?? (await runLoop(turn));
  } catch (error) {
    ending = turn.signal.aborted ? endingOfAbort(turn.signal) : endingOfError(error);
  } finally {
    unlisten();
  }
  turn.isEnding = true;
  return turn.isOnRecord ? closeTurn(turn, ending) : ending;
}

/** What every run of the main conversation does first. It changes nothing, so a refusal here loses nothing. */
async function prepare(turn: Turn): Promise<Ending | undefined> {
  const { runtime } = turn;
  if (turn.child) return undefined;
  if (runtime.stragglers.length && !(await turn.wait(settlesWithin(runtime.stragglers, runtime.cleanupMs))))
    return CLEANUP_PENDING;
  for (const extension of runtime.extensions) {
    if (extension.beforeTurn) await turn.wait(extension.beforeTurn(turn.info, turn.session));
  }
  turn.signal.throwIfAborted();
  return undefined;
}

async function openTurn(turn: Turn, input: ContentPart[]): Promise<Ending | undefined> {
  const { runtime } = turn;
  if (!turn.child && runtime.pending().approvals.length) return SUSPENDED;
  const refusal = await prepare(turn);
  if (refusal) return refusal;

  const previous = turn.conversation.turn;
  if (!turn.child) await recoverWrites(turn, false);
  // A crash left a write unknown, and nobody has heard of it yet. That news comes before any new request.
  if (previous && !previous.ending && turn.hasUnknownWrite) {
    turn.isOnRecord = true;
    return WRITE_UNKNOWN;
  }
  const notes = [
    ...runtime.extensions.map((extension) => extension.inputNote?.()),
    turn.outputSchema && outputInstructions(turn.outputSchema),
  ];
  const note = notes.filter(Boolean).join('\n');
  const message: UserMessage = note ? { role: 'user', content: input, note } : { role: 'user', content: input };
  refuseOversizedRequest(turn, message);

  const leftOver = openCalls(turn.conversation.messages).map((call) =>
    leftOpen(turn, call, 'its turn was interrupted, or its approval expired.'),
  );
  turn.isOnRecord = true;
  await recordResults(turn, leftOver, {
    after: [{ type: 'turn_started', executionId: turn.executionId, context: turn.context, message }],
  });
  return undefined;
}

async function reopenTurn(turn: Turn, decisions: Opening['decisions'] = {}): Promise<Ending | undefined> {
  const previous = turn.conversation.turn;
  const refusal = await prepare(turn);
  if (refusal) return refusal;
  const isOpen =
    previous && (!previous.ending || [SUSPENDED.reason, WRITE_UNKNOWN.reason].includes(previous.ending.reason));
  if (isOpen) {
    const answers = Object.entries(decisions)
      .filter(([callId, decision]) => decision !== undefined && isUndecided(turn, callId))
      .map(
        ([callId, decision]): EntryBody => ({
          type: 'approval_decided',
          callId,
          decision: normalizeDecision(decision),
        }),
      );
    turn.isOnRecord = true;
    await turn.commit(...answers, { type: 'turn_resumed', executionId: turn.executionId });
  }
  if (!turn.child) await recoverWrites(turn, Boolean(isOpen));
  return isOpen ? undefined : repeatOutcome(turn, previous);
}

function isUndecided(turn: Turn, callId: string): boolean {
  const approval = findApproval(turn, callId);
  return approval !== undefined && !approval.decision;
}

/** A resume that comes twice, or after a crash that lost only the reply to the caller, gets the same answer. */
async function repeatOutcome(turn: Turn, previous: TurnRecord | undefined): Promise<Ending> {
  if (!previous?.ending) return NOTHING_TO_RESUME;
  turn.text = previous.output ?? '';
  if (previous.ending.status !== 'completed' || !turn.outputSchema) return previous.ending;
  const checked = await turn.wait(parseAnswer(turn.outputSchema, turn.text));
  if (checked.problem !== undefined)
    return failed('invalid_output', `The stored answer does not fit the output schema: ${checked.problem}.`);
  turn.parsed = checked.value;
  return previous.ending;
}

/** Unless the turn is suspended, every call has a result afterwards. An unknown write outranks any other ending. */
export async function closeTurn(turn: Turn, reached: Ending): Promise<Ending> {
  const stranded = turn.child ? [] : strandedAsUnknown(turn.runtime);
  if (stranded.length) await turn.runtime.journal.commit(...stranded);
  const ending = turn.hasUnknownWrite ? WRITE_UNKNOWN : reached;
  const open = ending.status === 'suspended' ? [] : openCalls(turn.conversation.messages);
  const why = ending.status === 'cancelled' ? 'the turn was cancelled.' : `the turn ended first (${ending.reason}).`;
  const after: EntryBody[] = [];
  if (turn.hasUnsavedText && ending.status !== 'failed' && /\S/.test(turn.text)) {
    after.push({ type: 'message', message: { role: 'assistant', content: textContent(turn.text) } });
  }
  if (isSteered(turn)) after.push(...takeInbox(turn));
  after.push({ type: 'turn_ended', ending, output: turn.text });
  await recordResults(
    turn,
    open.map((call) => leftOpen(turn, call, why)),
    { after },
  );
  return ending;
}
