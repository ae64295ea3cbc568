import type { CompiledTool } from '../compiled-tool.ts';
import { type Admitted, clearToStart } from '../gate/admit.ts';
import { reviveArguments } from '../gate/arguments.ts';
import { describeCall, judge } from '../gate/judge.ts';
import { deepFreeze, sameJson } from '../json.ts';
import { textContent } from '../messages.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import type { Runtime } from '../runtime.ts';
import type { Write } from '../session/entries.ts';
import { BACKGROUND_SCOPE } from '../session/fold.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { linkAbort, untilAborted } from '../waiting.ts';
import { attempt, type Known, knownResult, type Unfinished } from './attempt.ts';
import { announceResult, type Finished, reviseResult } from './results.ts';
import {
  findWrite,
  outcomeEntries,
  recordLateResult,
  settledResult,
  strandedWrites,
  unknownResult,
} from './write-records.ts';

const MOST_REPEATS = 2;
const RECONCILE_TIMEOUT_MS = 30_000;
const NEVER_STARTED: Known = {
  kind: 'known',
  isError: true,
  content: textContent('Not run: it was cancelled. This call never started.'),
};
const NOT_APPLIED: Known = {
  kind: 'known',
  isError: true,
  content: textContent('The write was cut short, and a check found that it was not applied: nothing happened.'),
};

/** Runs a write whose gate is passed: its start goes on record first, and its outcome is never guessed. */
export async function performWrite(
  turn: Turn,
  admitted: Admitted,
  finish: (known: Known) => Promise<Finished>,
): Promise<void> {
  const { runtime } = turn;
  const { callId, name, context } = admitted.call;
  const { json, input } = admitted.args;
  const twin = runtime.journal.state.writes.find(
    (old) => old.unknown && old.name === name && sameJson(old.arguments, json),
  );
  const write: Write = {
    callId,
    name,
    context,
    arguments: json,
    input: input === json ? undefined : input,
    key: twin?.key ?? callId,
    scope: turn.child?.scope,
    turnId: turn.turnId,
    remark: admitted.remark,
    owner: '',
    startedAt: 0,
  };
  await attending(runtime, callId, async () => {
    const first = (await startWrite(turn, admitted, write)) ?? NEVER_STARTED;
    const outcome = first.kind === 'known' ? first : await findOutcome(turn, callId, first, !first.late);
    const result = outcome.kind === 'known' ? await finish(outcome) : unknownResult(write, outcome.why);
    if (first === NEVER_STARTED) result.outcome = 'skipped';
    // One key is one write, so its success settles the earlier attempt too.
    const settlesTwin = twin && result.outcome === 'ok' && findWrite(runtime, twin.callId);
    await runtime.journal.commit(
      ...outcomeEntries(write, result),
      ...(settlesTwin ? outcomeEntries(twin, result) : []),
    );
    announceResult(turn, result);
  });
}

/** While `work` runs, the write is its to settle: a person's finding is refused, and a late result waits. */
async function attending(runtime: Runtime, callId: string, work: () => Promise<void>): Promise<void> {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  runtime.writing = [...runtime.writing, { callId, released }];
  try {
    await work();
  } finally {
    runtime.writing = runtime.writing.filter((write) => write.callId !== callId);
    release();
  }
}

/** Settles what earlier runs left open, as far as that can be done without a person. */
export async function recoverWrites(turn: Turn, isResume: boolean): Promise<void> {
  const { journal, lingering } = turn.runtime;
  for (const { callId, unknown, turnId } of strandedWrites(turn.runtime)) {
    // A write that was reported as unknown runs again only when its own turn is resumed, never behind a later one.
    const mayRepeat = !unknown || (isResume && turnId === turn.turnId);
    await attending(turn.runtime, callId, () => recoverWrite(turn, callId, mayRepeat));
  }
  const isOrphan = (scope: string) =>
    scope.startsWith(BACKGROUND_SCOPE) && !lingering.some((work) => work.scope && scope.startsWith(work.scope));
  const orphans = Object.keys(journal.state.children).filter(isOrphan);
  if (orphans.length) await journal.commit(...orphans.map((scope) => ({ type: 'child_closed' as const, scope })));
}

async function recoverWrite(turn: Turn, callId: string, mayRepeat: boolean): Promise<void> {
  const outcome = await findOutcome(turn, callId, undefined, mayRepeat);
  const write = findWrite(turn.runtime, callId);
  if (!write || (write.unknown && outcome.kind !== 'known')) return;
  const tool = currentTools(turn).byName.get(write.name);
  const result =
    outcome.kind === 'known'
      ? settledResult(write, tool ? await reviseResult(turn, callOf(turn, tool, write), outcome) : outcome)
      : unknownResult(write, outcome.why || undefined);
  await turn.runtime.journal.commit(...outcomeEntries(write, result));
  announceResult(turn, result);
}

/** A write keeps the context that it began with, whichever turn recovers it. */
function callOf(turn: Turn, tool: CompiledTool, write: Write): GatedCall {
  return Object.freeze({
    ...describeCall(turn, tool, write.callId, deepFreeze(write.arguments)),
    context: write.context,
  });
}

/** `undefined` when a cancel came before the tool was called. */
async function startWrite(turn: Turn, admitted: Admitted, write: Write): Promise<Known | Unfinished | undefined> {
  const { journal } = turn.runtime;
  await journal.commit({
    type: 'write_started',
    write: { ...write, owner: journal.lease?.owner ?? '', startedAt: Date.now() },
  });
  turn.emit({
    type: 'tool_start',
    callId: write.callId,
    name: write.name,
    arguments: write.arguments,
    sideEffect: true,
  });
  if (turn.signal.aborted) return undefined;
  // A write's children cannot suspend.
  const outcome = (await attempt(turn, admitted, write.key)) as Known | Unfinished;
  if (outcome.kind === 'unfinished' && outcome.late) awaitLateResult(turn, write.callId, outcome.late);
  return outcome;
}

async function findOutcome(
  turn: Turn,
  callId: string,
  last: Unfinished | undefined,
  mayRepeat: boolean,
): Promise<Known | Unfinished> {
  let unfinished = last ?? { kind: 'unfinished', why: '' };
  for (let repeats = 0; !turn.signal.aborted; repeats++) {
    const write = findWrite(turn.runtime, callId);
    const tool = write && currentTools(turn).byName.get(write.name);
    if (!write || !tool || !(tool.tool.reconcile || tool.tool.idempotent)) break;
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

/** The same write again, under the same key. It was allowed once, so only a deny stops it. */
async function repeat(turn: Turn, tool: CompiledTool, write: Write): Promise<Known | Unfinished | undefined> {
  let admitted: Admitted;
  try {
    const args = await turn.wait(reviveArguments(tool, write.arguments, write.input));
    if (!args) return undefined;
    const call = callOf(turn, tool, write);
    const { action, allowedBy = 'approval' } = await judge(turn, call);
    const verdict = {
      action: 'allow',
      source: 'recovery',
      reason: 'The tool is idempotent, and keeps its key.',
    } as const;
    admitted = { kind: 'admitted', tool, call, args, allowedBy, verdict };
    if (action === 'deny' || (await clearToStart(turn, admitted))) return undefined;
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
  if (tool.timeoutMs === undefined || Date.now() < startedAt + tool.timeoutMs) return false;
  return (await turn.runtime.journal.store.isDead?.(owner).catch(() => false)) === true;
}

/** The session stays held while the write may still be running, until the agent is closed. */
function awaitLateResult({ runtime }: Turn, callId: string, late: Promise<Known | Unfinished>): void {
  const closing = Promise.withResolvers<void>();
  // The turn that gave up on it has the first word: it may yet reconcile it, or put it down as unknown.
  const left = runtime.writing
    .find((write) => write.callId === callId)
    ?.released.then(() => findWrite(runtime, callId));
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
