import { endCalls } from '../calls/end-call.ts';
import { recoverWrites } from '../calls/recover.ts';
import { suspensionOf } from '../calls/run-calls.ts';
import { leftOpen } from '../calls/unrun.ts';
import { refuseOversizedRequest } from '../context/fitting.ts';
import { outputInstructions, parseAnswer } from '../context/structured-answer.ts';
import { CLEANUP_PENDING, failed, NOTHING_TO_RESUME, SUPERSEDED, WRITE_UNKNOWN } from '../endings.ts';
import { type Answers, entriesOfAnswers } from '../gate/answers.ts';
import { type ContentPart, openCalls, type UserMessage } from '../messages.ts';
import { modeEntries } from '../mode.ts';
import type { Ending } from '../result.ts';
import type { TurnRecord } from '../session/entries.ts';
import { HOST_SCOPE, isUnfinished } from '../session/scopes.ts';
import { isNewlyOverdue } from '../session/waits.ts';
import type { Turn } from '../turn.ts';
import { settlesWithin } from '../waiting.ts';
import { closeIdleTurn } from './close-turn.ts';
import { entriesOfHostCall, type HostRequest } from './host-call.ts';

// Each of these resolves to an ending if the run is over already, and otherwise leaves the journal ready for the loop.

/** What every run but a sub-agent's does first. It changes nothing, so a refusal here loses nothing. */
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

/** A new turn waits behind whatever waits for a person, and first deals with what earlier runs left. */
async function makeWay(turn: Turn): Promise<Ending | undefined> {
  const { runtime } = turn;
  const refusal = suspensionOf(runtime.journal.state) ?? (await prepare(turn));
  if (refusal) return refusal;
  await recoverWrites(turn, false);
  if (runtime.journal.state.children[HOST_SCOPE]) await closeIdleTurn(runtime, HOST_SCOPE, SUPERSEDED);
  return undefined;
}

export async function openTurn(turn: Turn, input: ContentPart[]): Promise<Ending | undefined> {
  const { runtime, child, executionId, context } = turn;
  const refusal = child ? undefined : await makeWay(turn);
  if (refusal) return refusal;

  // A crash left a write unknown, and nobody has heard of it yet. That news comes before any new request.
  const previous = turn.conversation.turn;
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
  const inherited = child && { untrusted: child.untrusted };
  turn.isOnRecord = true;
  await endCalls(turn, leftOver, {
    after: [
      { type: 'turn_started', executionId, context, message, ...inherited },
      ...(child ? [] : modeEntries(runtime)),
    ],
  });
  return undefined;
}

export async function openHostCall(turn: Turn, request: HostRequest): Promise<Ending | undefined> {
  const { runtime } = turn;
  const refusal = await makeWay(turn);
  if (refusal) return refusal;
  const entries = await entriesOfHostCall(turn, request);
  if (!Array.isArray(entries)) return entries;
  // All that the main turn waited for has expired. One that a crash cut short is left for `resume()`.
  if (runtime.journal.state.main.turn?.ending) await closeIdleTurn(runtime, undefined, SUPERSEDED);
  turn.isOnRecord = true;
  await turn.commit(...entries, ...modeEntries(runtime));
  return undefined;
}

export function canBeResumed(turn: TurnRecord | undefined): boolean {
  return isUnfinished(turn) || turn?.ending?.reason === WRITE_UNKNOWN.reason;
}

export async function reopenTurn(turn: Turn, answers: Answers): Promise<Ending | undefined> {
  const previous = turn.conversation.turn;
  const refusal = await prepare(turn);
  if (refusal) return refusal;
  const isOpen = canBeResumed(previous);
  if (isOpen) {
    const overdue = turn.child ? [] : turn.runtime.journal.state.waits.filter(isNewlyOverdue);
    const entries = [
      ...overdue.map(({ callId }) => ({ type: 'approval_overdue' as const, callId })),
      ...(await entriesOfAnswers(turn, answers)),
    ];
    turn.isOnRecord = true;
    await turn.commit(
      ...entries,
      { type: 'turn_resumed', executionId: turn.executionId },
      ...modeEntries(turn.runtime),
    );
  }
  if (!turn.child) await recoverWrites(turn, isOpen);
  return isOpen ? undefined : repeatOutcome(turn, previous);
}

/** A run that comes twice, or after a crash that lost only the reply to the caller, gets the same answer. */
export async function repeatOutcome(
  turn: Turn,
  previous: Pick<TurnRecord, 'ending' | 'output'> | undefined,
): Promise<Ending> {
  if (!previous?.ending) return NOTHING_TO_RESUME;
  turn.text = previous.output ?? '';
  if (previous.ending.status !== 'completed' || !turn.outputSchema) return previous.ending;
  const checked = await turn.wait(parseAnswer(turn.outputSchema, turn.text));
  if (checked.problem !== undefined)
    return failed('invalid_output', `The stored answer does not fit the output schema: ${checked.problem}.`);
  turn.parsed = checked.value;
  return previous.ending;
}
