import type { CompiledTool } from '../compiled-tool.ts';
import { type Admitted, clearToStart } from '../gate/admit.ts';
import { reviveArguments } from '../gate/arguments.ts';
import { judge } from '../gate/judge.ts';
import { reserve } from '../gate/reservations.ts';
import { allowedBy, combine } from '../gate/verdict.ts';
import { textContent } from '../messages.ts';
import type { Write } from '../session/entries.ts';
import { BACKGROUND_SCOPE } from '../session/scopes.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { linkAbort, untilAborted } from '../waiting.ts';
import { type Known, knownResult, type Unfinished } from './attempt.ts';
import { endCalls, findWrite } from './end-call.ts';
import { startWrite, withWriteLock } from './start-write.ts';
import { callOfWrite, endOfWrite, strandedWrites, withOtherAttempts } from './write-ends.ts';

const MOST_REPEATS = 2;
const RECONCILE_TIMEOUT_MS = 30_000;
const NOT_APPLIED: Known = {
  kind: 'known',
  isError: true,
  content: textContent('The write was cut short, and a check found that it was not applied: nothing happened.'),
};

/** Ends what earlier runs left open, as far as that can be done without a person. */
export async function recoverWrites(turn: Turn, isResume: boolean): Promise<void> {
  const { journal, lingering } = turn.runtime;
  for (const { callId, unknown, turnId } of strandedWrites(turn.runtime)) {
    // A write that was reported as unknown runs again only when its own turn is resumed, never behind a later one.
    const mayRepeat = !unknown || (isResume && turnId === turn.turnId);
    await withWriteLock(turn.runtime, callId, () => recoverWrite(turn, callId, mayRepeat));
  }
  const isOrphan = (scope: string) =>
    scope.startsWith(BACKGROUND_SCOPE) && !lingering.some((work) => work.scope && scope.startsWith(work.scope));
  const orphans = Object.keys(journal.state.children).filter(isOrphan);
  if (orphans.length) await journal.commit(...orphans.map((scope) => ({ type: 'child_closed' as const, scope })));
}

async function recoverWrite(turn: Turn, callId: string, mayRepeat: boolean): Promise<void> {
  const outcome = await findOutcome(turn, callId, undefined, mayRepeat);
  const write = findWrite(turn.runtime.journal.state, callId);
  if (!write || (write.unknown && outcome.kind !== 'known')) return;
  await endCalls(turn, withOtherAttempts(turn.runtime, await endOfWrite(turn, write, outcome)));
}

/** Finds out what became of a write through its tool's `reconcile`, or by running an idempotent tool again. */
export async function findOutcome(
  turn: Turn,
  callId: string,
  last: Unfinished | undefined,
  mayRepeat: boolean,
): Promise<Known | Unfinished> {
  let unfinished = last ?? { kind: 'unfinished', why: '' };
  for (let repeats = 0; !turn.signal.aborted; repeats++) {
    const write = findWrite(turn.runtime.journal.state, callId);
    const tool = write && currentTools(turn).byName.get(write.name);
    if (!write || !tool || !(tool.tool.reconcile || tool.tool.idempotent)) break;
    // A dry run knows nothing of a real write, and a real run must not carry out a dry one.
    if (Boolean(write.isDryRun) !== Boolean(turn.runtime.substitute)) break;
    const found = await reconcile(turn, tool, write);
    if (found?.applied === true)
      return knownResult(found.result ?? 'The write was cut short, but a check found that it was applied.');
    const canRepeat = mayRepeat && tool.tool.idempotent && repeats < MOST_REPEATS && !unfinished.late;
    const outcome = canRepeat ? await repeat(turn, tool, write) : undefined;
    if (outcome?.kind === 'known') return outcome;
    if (!outcome)
      return found?.applied === false && (await cannotStillLand(turn, tool, write)) ? NOT_APPLIED : unfinished;
    unfinished = outcome;
  }
  return unfinished;
}

async function reconcile(turn: Turn, tool: CompiledTool, write: Write) {
  if (!tool.tool.reconcile) return undefined;
  const { signal, unlink } = linkAbort(turn.signal, RECONCILE_TIMEOUT_MS);
  try {
    const args = await untilAborted(reviveArguments(tool, write.arguments, write.input), signal);
    const context = { ...turn.scopeOf(write.callId), context: write.context, signal, idempotencyKey: write.key };
    return args && (await untilAborted(tool.tool.reconcile(args.value, context), signal));
  } catch (error) {
    if (!turn.signal.aborted) turn.runtime.reportPrivateFailure(`Reconciling ${write.name}`, error);
    return undefined;
  } finally {
    unlink();
  }
}

/** The same write again, under the same key and the same reservations. It was allowed once, so only a deny stops it. */
async function repeat(turn: Turn, tool: CompiledTool, write: Write): Promise<Known | Unfinished | undefined> {
  let admitted: Admitted;
  try {
    const args = await turn.wait(reviveArguments(tool, write.arguments, write.input));
    if (!args) return undefined;
    const call = callOfWrite(turn, write);
    const now = await judge(turn, call);
    const reason = 'The tool is idempotent, and keeps its key.';
    const verdict = combine([{ action: 'allow', from: 'gate', source: 'recovery', reason }], call);
    admitted = {
      kind: 'admitted',
      tool,
      call,
      args,
      verdict,
      allowedBy: now.action === 'allow' ? allowedBy(now) : 'approval',
    };
    if (now.action === 'deny' || (await clearToStart(turn, admitted))) return undefined;
    // This may be the attempt that lands, long after the first one's claims have run out.
    await reserve(turn, { ...call, approvedRules: [], hasHappened: true });
  } catch (error) {
    if (turn.signal.aborted) return undefined;
    throw error;
  }
  const outcome = await startWrite(turn, admitted, write);
  // A tool that gives up at a cancel knows that this attempt did nothing, but not what the first one did.
  return outcome?.kind === 'known' && outcome.isError && turn.signal.aborted ? undefined : outcome;
}

/** A tool with no timeout sets no bound on when its request may arrive. */
async function cannotStillLand(turn: Turn, { tool }: CompiledTool, { owner, startedAt }: Write): Promise<boolean> {
  if (!tool.timeoutMs || Date.now() < startedAt + tool.timeoutMs) return false;
  return (await turn.runtime.journal.store.isDead?.(owner).catch(() => false)) === true;
}
