import type { CompiledTool } from '../compiled-tool.ts';
import { filterText, hasFilters } from '../filters.ts';
import { copyJson } from '../json.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import type { CallPreview, DetailedDecision } from '../ports/transport.ts';
import type { Approval, EntryBody } from '../session/entries.ts';
import { findApproval, toOpenApproval } from '../session/waits.ts';
import { clipText } from '../text.ts';
import type { Turn } from '../turn.ts';
import { linkAbort, untilAborted } from '../waiting.ts';
import { entryOfDecision } from './answers.ts';
import type { Arguments } from './arguments.ts';
import { mergeNeeds } from './needs.ts';
import type { Verdict } from './verdict.ts';

const NOBODY_TO_ASK = 'Nobody can be asked here.';
// A stored preview is copied into the session's index at every append.
const LONGEST_STORED_PREVIEW = 16_000;

/** A call at the gate, with all that is known of it. */
export interface Candidate {
  tool: CompiledTool;
  call: GatedCall;
  args: Arguments;
  verdict: Verdict;
}

/** Puts the request on record and, if `prompts`, to the transport. A call that cannot wait is refused if it must. */
export async function requestApproval(turn: Turn, candidate: Candidate, approval: Approval, prompts: boolean) {
  const { callId, expiresAt } = approval;
  const { runtime } = turn;
  const canAsk = !turn.isBackground && runtime.options.transport?.confirmTool;
  const { signal, unlink } = linkAbort(turn.signal, expiresAt === null ? undefined : expiresAt - Date.now());
  try {
    const preview = canAsk || !prompts ? await previewOf(turn, candidate, signal) : undefined;
    turn.signal.throwIfAborted();
    // A question that nobody will get must not be seen waiting, even for a moment: it would hold up the next run.
    const refusal = prompts && !canAsk ? [unanswered(callId, NOBODY_TO_ASK)] : [];
    await turn.commit(
      { type: 'approval_requested', approval: { ...approval, preview: storable(preview) } },
      ...refusal,
    );
    announceVerdict(turn, candidate.call, candidate.verdict);
    const answer = prompts && canAsk ? await ask(turn, candidate, { ...approval, preview }, signal) : [];
    if (answer.length) await turn.commit(...answer);
    if (!turn.canSuspend && !findApproval(runtime.journal.state, callId)?.decision)
      await turn.commit(unanswered(callId, NOBODY_TO_ASK));
  } finally {
    unlink();
  }
}

function unanswered(callId: string, note: string): EntryBody {
  return { type: 'approval_decided', callId, decision: { approve: false, note }, unanswered: true };
}

export function announceVerdict(
  turn: Turn,
  { callId, name, arguments: args }: GatedCall,
  { action: outcome, source, rule, rules, reason, shadow, votes }: Verdict,
  { by, remember }: Partial<DetailedDecision> = {},
): void {
  const needs = outcome === 'ask' ? mergeNeeds(votes.flatMap((vote) => vote.needs ?? [])) : undefined;
  const verdict = { outcome, source, rule, rules, reason, shadow, needs };
  turn.emit({ type: 'permission_decision', callId, name, arguments: args, ...verdict, by, remember });
}

async function ask(turn: Turn, { call, verdict }: Candidate, approval: Approval, signal: AbortSignal) {
  const { transport, permissionEngine } = turn.runtime.options;
  const { callId, name, reason, rules, needs, answers, notRequester, preview } = toOpenApproval(approval);
  // Remembering teaches the engine, so it cannot quiet anybody else's ask.
  const canRemember =
    Boolean(permissionEngine?.remember) &&
    mayBeRemembered(approval) &&
    verdict.votes.every(({ from }) => from === 'engine' || from === 'tool');
  const terms = copyJson({ rules, needs, answers, notRequester });
  const asked = { name, arguments: call.arguments, reason, source: verdict.source, rule: verdict.rule, preview };
  try {
    signal.throwIfAborted();
    const request = { ...turn.scopeOf(callId), ...asked, ...terms, canRemember, signal };
    const answer = await untilAborted(transport?.confirmTool?.(request), signal);
    return answer === 'defer' ? [] : await entryOfDecision(turn, approval, answer ?? false);
  } catch (error) {
    turn.signal.throwIfAborted();
    if (signal.aborted) return [unanswered(callId, 'The approval expired before anyone answered.')];
    turn.runtime.reportPrivateFailure('confirmTool', error);
    return [unanswered(callId, 'The question could not be put to anyone.')];
  }
}

export function mayBeRemembered({ needs, notRequester }: Approval): boolean {
  return !needs?.length && !notRequester;
}

async function previewOf(turn: Turn, { tool, call, args }: Candidate, signal: AbortSignal) {
  const { callId, name } = call;
  try {
    const context = { ...turn.scopeOf(callId), signal, idempotencyKey: callId };
    const preview = await untilAborted(tool.tool.preview?.(args.value, context), signal);
    return preview && hasFilters(turn.runtime) ? await untilAborted(filtered(turn, name, preview), signal) : preview;
  } catch {
    // The person still sees the arguments, and `execute` will report the same fault.
    return undefined;
  }
}

async function filtered({ runtime }: Turn, name: string, preview: CallPreview): Promise<CallPreview> {
  const filter = (text: string) => filterText(runtime, text, { source: 'result', name });
  if (preview.kind === 'text') return { kind: 'text', text: await filter(preview.text) };
  const { oldText, newText } = preview;
  return { ...preview, oldText: oldText && (await filter(oldText)), newText: await filter(newText) };
}

function storable(preview: CallPreview | undefined): CallPreview | undefined {
  if (preview?.kind === 'text') return { kind: 'text', text: clipText(String(preview.text), LONGEST_STORED_PREVIEW) };
  if (preview?.kind !== 'diff') return undefined;
  const { path, oldText, newText } = preview;
  if ((oldText?.length ?? 0) + newText?.length <= LONGEST_STORED_PREVIEW)
    return { kind: 'diff', path, oldText, newText };
  return { kind: 'text', text: `It changes ${path}, which is too long to show here.` };
}
