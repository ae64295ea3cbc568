import type { CompiledTool } from '../compiled-tool.ts';
import { copyJson, isRecord } from '../json.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import type { CallPreview, Decision, DetailedDecision } from '../ports/transport.ts';
import type { Approval, EntryBody } from '../session/entries.ts';
import type { Turn } from '../turn.ts';
import { linkAbort, untilAborted } from '../waiting.ts';
import type { Arguments } from './arguments.ts';
import type { Verdict } from './judge.ts';

const NOBODY_TO_ASK: DetailedDecision = { approve: false, note: 'Nobody can be asked here.' };

export function findApproval(turn: Turn, callId: string): Approval | undefined {
  return turn.runtime.journal.state.approvals.find((approval) => approval.callId === callId);
}

export function hasExpired({ expiresAt }: Approval): boolean {
  return expiresAt !== null && Date.now() >= expiresAt;
}

/** Only exactly `true` approves. */
export function normalizeDecision(decision: Decision | undefined): DetailedDecision {
  if (!isRecord(decision)) return { approve: decision === true };
  const { approve, by, note, arguments: args, remember } = decision;
  return copyJson({ approve: approve === true, by, note, arguments: args ?? undefined, remember }) as DetailedDecision;
}

/** Puts the request on record, and then the answer, unless it was deferred. */
export async function requestApproval(
  turn: Turn,
  tool: CompiledTool,
  call: GatedCall,
  args: Arguments,
  verdict: Verdict,
): Promise<void> {
  const { callId, name, context } = call;
  const { approvalTtlMs } = turn.runtime.limits;
  const requestedAt = Date.now();
  const expiresAt = Number.isFinite(approvalTtlMs) ? requestedAt + (approvalTtlMs as number) : null;
  const approval = { callId, name, arguments: args.json, reason: verdict.reason, context, requestedAt, expiresAt };
  const requested: EntryBody = { type: 'approval_requested', approval: { ...approval, scope: turn.child?.scope } };
  const decided = (decision: DetailedDecision): EntryBody => ({ type: 'approval_decided', callId, decision });
  const canAsk = !turn.isBackground && turn.runtime.options.transport?.confirmTool;
  // A question that nobody will get must not be seen waiting, even for a moment: it would hold up the next run.
  await turn.commit(requested, ...(canAsk ? [] : [decided(NOBODY_TO_ASK)]));
  announceVerdict(turn, call, verdict);
  if (!canAsk) return;
  const answer = await ask(turn, tool, call, args, verdict);
  if (answer === 'defer' && turn.canSuspend) return;
  await turn.commit(decided(answer === 'defer' ? NOBODY_TO_ASK : normalizeDecision(answer)));
}

export function announceVerdict(
  turn: Turn,
  { callId, name, arguments: args }: GatedCall,
  verdict: Verdict,
  { by, remember }: Partial<DetailedDecision> = {},
): void {
  const { action: outcome, source, rule, reason } = verdict;
  turn.emit({
    type: 'permission_decision',
    callId,
    name,
    arguments: args,
    outcome,
    source,
    rule,
    reason,
    by,
    remember,
  });
}

async function ask(
  turn: Turn,
  tool: CompiledTool,
  call: GatedCall,
  args: Arguments,
  { reason, source, rule }: Verdict,
) {
  const { options, limits } = turn.runtime;
  const { transport, permissionEngine } = options;
  const { signal, unlink } = linkAbort(turn.signal, limits.approvalTtlMs);
  try {
    const preview = await previewOf(turn, tool, call.callId, args, signal);
    // Remembering teaches the engine, so it cannot quiet a question that the host's policy or an unknown write asks.
    const canRemember = Boolean(permissionEngine?.remember) && source !== 'authorize' && source !== 'unknown_write';
    const request = { name: call.name, arguments: args.json, reason, source, rule, preview, canRemember, signal };
    signal.throwIfAborted();
    return await untilAborted(transport?.confirmTool?.({ ...turn.scopeOf(call.callId), ...request }), signal);
  } catch (error) {
    turn.signal.throwIfAborted();
    if (signal.aborted) return { approve: false, note: 'The approval expired before anyone answered.' };
    turn.runtime.reportPrivateFailure('confirmTool', error);
    return { approve: false, note: 'The question could not be put to anyone.' };
  } finally {
    unlink();
  }
}

async function previewOf(
  turn: Turn,
  { tool }: CompiledTool,
  callId: string,
  args: Arguments,
  signal: AbortSignal,
): Promise<CallPreview | undefined> {
  try {
    return await untilAborted(
      tool.preview?.(args.value, { ...turn.scopeOf(callId), signal, idempotencyKey: callId }),
      signal,
    );
  } catch {
    // The person still sees the arguments, and `execute` will report the same fault.
    return undefined;
  }
}
