import { ReinsError } from '../errors.ts';
import { filterInput } from '../filters.ts';
import { reserve } from '../gate/reservations.ts';
import { textContent } from '../messages.ts';
import type { Runtime } from '../runtime.ts';
import type { Write } from '../session/entries.ts';
import { Turn } from '../turn.ts';
import type { Known, Unfinished } from './attempt.ts';
import { type CallEnd, endCalls, findWrite } from './end-call.ts';
import { capped, withRemark } from './review.ts';
import { callOfWrite, endOfWrite, strandedWrites, undoOf, withOtherAttempts } from './write-ends.ts';

// The two ways in which a write ends between runs: a person's finding, and its tool's late result.

/** What a person found out about a write whose outcome was unknown. */
export interface WriteFinding {
  /** Whether the write took effect. */
  applied: boolean;
  /** A remark for the model and the audit. */
  note?: string;
  /** Who checked. */
  by?: string;
}

function endBetweenRuns(runtime: Runtime, endOf: (turn: Turn) => Promise<CallEnd | undefined>): Promise<void> {
  const turn = new Turn(runtime);
  turn.abort.unlink();
  return runtime.journal.holding(async () => {
    const end = await endOf(turn);
    if (end) await endCalls(turn, withOtherAttempts(runtime, end), { isSilent: true });
  });
}

export function settleWrite(
  runtime: Runtime,
  callId: string,
  { applied, note: given, by }: WriteFinding,
): Promise<void> {
  const waitingWrite = () => {
    const write = strandedWrites(runtime).find((stranded) => stranded.callId === callId);
    if (write) return write;
    throw new ReinsError('unknown_write', `No write with the id ${callId} waits to be settled. See pending().`);
  };
  return endBetweenRuns(runtime, async (turn) => {
    const undo = applied ? await undoOf(turn, waitingWrite(), undefined) : undefined;
    const note = given ? await filterInput(runtime, given) : undefined;
    // Its tool may have answered during those waits.
    const write = waitingWrite();
    const finding = `A person checked this write: it was ${applied ? 'applied' : 'not applied, and nothing happened'}.`;
    const content = withRemark(write.remark, capped(textContent(note ? `${finding} ${note}` : finding)));
    return { callId, name: write.name, outcome: applied ? 'ok' : 'error', content, write, undo, settledBy: by, note };
  });
}

/** The tool's own word also corrects a person who settled the write while it still ran. */
function recordLateResult(runtime: Runtime, left: Write, outcome: Known): Promise<void> {
  const isOpen = () => findWrite(runtime.journal.state, left.callId) !== undefined;
  return endBetweenRuns(runtime, async (turn) => {
    // A closed agent has let go of its session, which may have been erased since.
    if (runtime.closed && !isOpen()) return undefined;
    const end = await endOfWrite(turn, left, outcome);
    if (!outcome.isError && !isOpen())
      await reserve(turn, { ...callOfWrite(turn, left), approvedRules: [], hasHappened: true });
    return { ...end, write: findWrite(runtime.journal.state, left.callId) ?? left };
  });
}

/** The session stays held while the write may still be running, until the agent is closed. */
export function awaitLateResult(runtime: Runtime, callId: string, late: Promise<Known | Unfinished>): void {
  const closing = Promise.withResolvers<void>();
  // The turn that gave up on it has the first word: it may yet reconcile it, or put it down as unknown.
  const left = runtime.writing
    .find((write) => write.callId === callId)
    ?.released.then(() => findWrite(runtime.journal.state, callId));
  const settled = Promise.all([left, late])
    .then(async ([write, outcome]) => {
      if (write && outcome.kind === 'known') await recordLateResult(runtime, write, outcome);
    })
    .catch((error) => runtime.reportFailure('Recording a late result', error));
  const done = runtime.journal.holding(() => Promise.race([settled, closing.promise]));
  const stop = () => {
    closing.resolve();
    return done;
  };
  runtime.keepTrackOf({ kind: 'straggler', done, stop });
}
