import { endingOfAbort, endingOfError } from '../endings.ts';
import { ReinsError } from '../errors.ts';
import { filterContent, hasFilters } from '../filters.ts';
import type { Answers } from '../gate/answers.ts';
import { isSteered } from '../inbox.ts';
import { deepFreeze } from '../json.ts';
import { type ContentPart, textOf } from '../messages.ts';
import type { Ending, RunResult } from '../result.ts';
import { HOST_SCOPE, isUnfinished } from '../session/scopes.ts';
import type { Turn } from '../turn.ts';
import { untrustedIn } from '../untrusted.ts';
import { onAbort } from '../waiting.ts';
import { closeTurn } from './close-turn.ts';
import { isExecutionOf, readOutcome } from './executions.ts';
import { type HostRequest, runHostCall } from './host-call.ts';
import { runLoop } from './loop.ts';
import { canBeResumed, openHostCall, openTurn, reopenTurn, repeatOutcome } from './open-turn.ts';

/** What a run brings. With neither input nor a call of the host's, it carries the latest turn on. */
export interface Opening extends Answers {
  input?: ContentPart[];
  hostCall?: HostRequest;
}

/** A run from end to end. Whatever goes wrong, it resolves, and announces one end. */
export async function playTurn(turn: Turn, given: Opening): Promise<RunResult<unknown>> {
  const { runtime } = turn;
  const startedAt = performance.now();
  let hasBegun = false;
  const begin = ({ input, hostCall }: Opening) => {
    hasBegun = true;
    const { sessionId } = runtime.journal;
    turn.emit({
      type: 'turn_begin',
      sessionId,
      input: input ?? [],
      resumed: !input && !hostCall,
      context: turn.context,
    });
  };

  // Until the input has passed the filters, not even an event may hold it.
  const isFiltered = given.input && hasFilters(runtime);
  const opening = isFiltered ? { input: [] } : given;
  let ending: Ending;
  try {
    if (isFiltered) opening.input = await turn.wait(filterContent(runtime, given.input ?? [], { source: 'input' }));
    ending = await runtime.journal.holding(() => playAsOwner(turn, opening, begin));
  } catch (error) {
    ending = error === turn.signal.reason ? endingOfAbort(turn.signal) : endingOfError(error);
  }
  turn.isEnding = true;
  turn.abort.unlink();
  // Steering that the journal has not taken by now was for a request that it never took either.
  if (isSteered(turn)) runtime.inbox = runtime.inbox.filter(({ message }) => message.synthetic);
  if (!hasBegun) begin(opening);

  const { usage, text } = turn;
  if (ending.status === 'failed') turn.emit({ type: 'error', code: ending.reason, message: ending.error as string });
  turn.emit({ type: 'turn_end', ...ending, output: text, usage, durationMs: performance.now() - startedAt });
  return resultOf(turn, ending);
}

function resultOf(turn: Turn, ending: Ending): RunResult<unknown> {
  const { runtime, usage, modelCalls, toolCalls, denials, executionId } = turn;
  const { approvals, writes, questions } = runtime.pending(ending.reason === 'session_conflict');
  const untrusted = untrustedIn(runtime, turn.scope);
  return {
    ...ending,
    output: ending.status === 'completed' && turn.outputSchema ? turn.parsed : turn.text,
    executionId,
    modelCalls,
    toolCalls,
    usage,
    cleanupComplete: !runtime.stragglers.length,
    pendingWrites: writes,
    pendingApprovals: approvals,
    ...(questions.length > 0 && { pendingQuestions: questions }),
    denials,
    ...(untrusted.length > 0 && { untrusted }),
  } as RunResult<unknown>;
}

async function playAsOwner(turn: Turn, opening: Opening, begin: (opening: Opening) => void): Promise<Ending> {
  const lost = () => turn.abort.abort(new ReinsError('session_conflict', 'Another owner has taken over the session.'));
  const unlisten = onAbort(turn.runtime.journal.lease?.signal, lost);
  let ending: Ending;
  try {
    if (!turn.child) await turn.wait(turn.runtime.load());
    ending = (await open(turn, opening, begin)) ?? (await (turn.scope === HOST_SCOPE ? runHostCall : runLoop)(turn));
  } catch (error) {
    ending = turn.signal.aborted ? endingOfAbort(turn.signal) : endingOfError(error);
  } finally {
    unlisten();
  }
  turn.isEnding = true;
  return turn.isOnRecord ? closeTurn(turn, ending) : ending;
}

/** Finds the turn that this run belongs to. What an execution brought is taken once, however often it is delivered. */
async function open(turn: Turn, given: Opening, begin: (opening: Opening) => void): Promise<Ending | undefined> {
  const { journal } = turn.runtime;
  const isRepeat = turn.child
    ? turn.conversation.turn !== undefined
    : journal.state.executions.includes(turn.executionId);
  const opening = isRepeat ? {} : given;
  const { input, hostCall } = opening;
  if (input || hostCall) {
    if (hostCall) turn.scope = HOST_SCOPE;
    turn.request = textOf(input ?? []);
    deepFreeze(turn.context);
    begin(opening);
    return input ? openTurn(turn, input) : openHostCall(turn, hostCall as HostRequest);
  }

  if (!turn.child) turn.scope = scopeToResume(turn, isRepeat);
  const { turn: previous, messages } = turn.conversation;
  if (isRepeat && !turn.child && !isExecutionOf(previous, turn.executionId)) {
    begin(opening);
    return repeatOutcome(turn, await readOutcome(journal, turn.executionId));
  }
  turn.request = textOf((previous && messages[previous.request]?.content) ?? []);
  turn.context = deepFreeze(previous?.context);
  begin(opening);
  return reopenTurn(turn, opening);
}

/** The host's own call is the later turn, so it goes first, unless it is over and the main one is not. */
function scopeToResume({ runtime, executionId }: Turn, isRepeat: boolean): string | undefined {
  const { main, children } = runtime.journal.state;
  const hostCall = children[HOST_SCOPE]?.turn;
  if (!hostCall) return undefined;
  const isMains = isRepeat ? isExecutionOf(main.turn, executionId) : canBeResumed(main.turn) && !canBeResumed(hostCall);
  return isMains && !isUnfinished(hostCall) ? undefined : HOST_SCOPE;
}
