import type { NamedCall } from '../audit.ts';
import type { CompiledTool } from '../compiled-tool.ts';
import { errorMessage } from '../errors.ts';
import { hasFilters, quoteArguments } from '../filters.ts';
import { isRecord, type JsonObject, sameJson } from '../json.ts';
import type { ToolCallPart } from '../messages.ts';
import type { GatedCall, JudgedCall } from '../ports/permission-engine.ts';
import type { Approval, Grounds } from '../session/entries.ts';
import { REMARK_START } from '../session/results.ts';
import { HOST_SCOPE } from '../session/scopes.ts';
import { findApproval, groundsOf, hasExpired } from '../session/waits.ts';
import type { ToolContext } from '../tool.ts';
import type { Toolset } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { announceVerdict, type Candidate, mayBeRemembered, requestApproval } from './approval.ts';
import { reviveArguments, validateArguments } from './arguments.ts';
import { describeCall, judge } from './judge.ts';
import { release, reserve } from './reservations.ts';
import { afterEdit, askedAgain, isEnough, newApproval, underVerdict, wasShown } from './terms.ts';
import { allowedBy, combine, type Verdict, type Vote } from './verdict.ts';

// Rules whose names change at each look would otherwise ask a transport that always says yes for ever.
const MOST_REVISIONS = 100;

export interface Admitted extends Candidate {
  kind: 'admitted';
  call: JudgedCall;
  allowedBy: ToolContext['allowedBy'];
  approval?: Approval;
  /** The arguments as the model may read them, if it did not write them and the agent filters text. */
  quoted?: string;
}

export interface Refused extends NamedCall {
  kind: 'refused';
  outcome: 'error' | 'denied';
  reason: string;
  /** Whether the model may put the call right and try again. */
  isCorrectable?: boolean;
  /** A write's, for the audit. */
  grounds?: Grounds;
}

type Admission = Admitted | Refused | { kind: 'deferred' };

/**
 * The one gate: it validates a call, has it judged, and asks people if need be. A write that `startsNow` also makes
 * its reservations, and one that loses the race for them goes through the gate again with that objection.
 */
export async function admit(turn: Turn, part: ToolCallPart, tools: Toolset, startsNow: boolean): Promise<Admission> {
  const tool = tools.byName.get(part.name);
  if (!tool) {
    const offered = tools.specs.map(({ name }) => name).join(', ');
    return invalid(turn, part, undefined, `Unknown tool "${part.name}". The tools are: ${offered || '(none)'}.`);
  }
  for (let objections: Vote[] = []; ; ) {
    const admission = await pass(turn, tool, part, objections);
    if (admission.kind !== 'admitted' || !startsNow) return admission;
    const { call, approval, args } = admission;
    if ((turn.scope === HOST_SCOPE || approval?.originalArguments) && hasFilters(turn.runtime))
      admission.quoted = await turn.wait(quoteArguments(turn.runtime, args.json));
    if (!tool.sideEffect) return admission;
    objections = await reserve(turn, { ...call, approvedRules: approval?.asks?.length ? (approval.rules ?? []) : [] });
    const verdict = objections.length ? combine(objections, call) : undefined;
    if (!verdict || (verdict.action === 'ask' && approval && isEnough(approval, verdict))) return admission;
    await release(turn, call.name, call.writeId);
  }
}

async function pass(turn: Turn, tool: CompiledTool, part: ToolCallPart, objections: Vote[]): Promise<Admission> {
  const approval = findApproval(turn.runtime.journal.state, part.id);
  if (approval) return passAfterAsking(turn, tool, part, approval, objections);

  const args = part.invalidArguments ?? (await turn.wait(validateArguments(tool, part.arguments)));
  if (typeof args === 'string')
    return invalid(turn, part, tool, `Invalid arguments for ${part.name}: ${args}. It was not run.`);
  const isExempt = tool.tool.skipsApproval && (await skipsApproval(turn, tool, part.id, args.value));
  const call = describeCall(turn, isExempt ? { ...tool, needsApproval: false } : tool, part.id, args.json);
  const verdict = await judge(turn, call, objections);
  if (verdict.action === 'deny') return deny(turn, call, verdict);
  if (verdict.action === 'allow') return { kind: 'admitted', tool, call, args, verdict, allowedBy: allowedBy(verdict) };
  await requestApproval(turn, { tool, call, args, verdict }, newApproval(turn, call, verdict), true);
  return pass(turn, tool, part, []);
}

async function skipsApproval(turn: Turn, { tool }: CompiledTool, callId: string, args: unknown): Promise<boolean> {
  try {
    const context = { ...turn.scopeOf(callId), signal: turn.signal, session: turn.session };
    return (await turn.wait(tool.skipsApproval?.(args, context))) === true;
  } catch (error) {
    turn.signal.throwIfAborted();
    turn.runtime.reportPrivateFailure(`skipsApproval of ${tool.name}`, error);
    return false;
  }
}

async function passAfterAsking(
  turn: Turn,
  tool: CompiledTool,
  part: ToolCallPart,
  asked: Approval,
  objections: Vote[],
): Promise<Admission> {
  const { decision, rules = [], shadow } = asked;
  const askedCall = describeCall(turn, tool, part.id, asked.arguments);
  const refuse = (reason: string) =>
    deny(turn, askedCall, { action: 'deny', source: 'approval', reason, rules, shadow, votes: [] }, asked);
  if (decision && !decision.approve) {
    await remember(turn, askedCall, asked);
    return refuse(`${asked.reason} It was not approved.${decision.note ? ` ${decision.note}` : ''}`);
  }
  if (hasExpired(asked)) return refuse('The approval expired.');
  if (!decision) return { kind: 'deferred' };

  const edit: JsonObject | undefined = decision.arguments;
  if (edit !== undefined && !isRecord(edit)) return refuse('The edited arguments are not an object.');
  const args = await turn.wait(
    edit
      ? validateArguments(tool, edit)
      : reviveArguments(tool, asked.arguments, asked.input ?? firstInput(asked, part)),
  );
  if (typeof args === 'string') return refuse(`The edited arguments are invalid: ${args}.`);
  if (!args) return refuse("The approved arguments no longer fit the tool's schema.");

  // The world may have changed during the wait, and an edit makes it a new call.
  const call = describeCall(turn, tool, part.id, args.json);
  const verdict = await judge(turn, call, objections);
  // An answer that only leaves out what the schema fills in has changed nothing.
  const isEdited = !sameJson(args.json, asked.arguments);
  const approval = isEdited ? afterEdit(asked, args, verdict) : asked;
  if (verdict.action === 'deny') return deny(turn, call, verdict, approval);
  if (verdict.action === 'ask' && !isEnough(approval, verdict)) {
    if ((approval.revision ?? 0) >= MOST_REVISIONS) return refuse(`It was asked for ${MOST_REVISIONS} times.`);
    const candidate = { tool, call, args, verdict };
    await requestApproval(turn, candidate, askedAgain(turn, approval, verdict), !wasShown(approval, verdict));
    return pass(turn, tool, part, []);
  }
  await remember(turn, call, approval);
  const granted = isEdited ? grantedAfterEdit(turn, approval, verdict) : approval;
  return { kind: 'admitted', tool, call, args, verdict, allowedBy: 'approval', approval: granted };
}

const firstInput = ({ originalArguments }: Approval, part: ToolCallPart) =>
  originalArguments ? undefined : part.arguments;

/** What was approved for the old arguments says nothing of the new ones. */
function grantedAfterEdit(turn: Turn, approval: Approval, verdict: Verdict): Approval {
  return verdict.action === 'ask' ? underVerdict(turn, approval, verdict) : { ...approval, asks: [], needs: [] };
}

/** Announces that a call may start, and gives the extensions their last chance to refuse it. */
export async function clearToStart(turn: Turn, { call, verdict, approval }: Admitted): Promise<Refused | undefined> {
  const approved = approval && { action: 'allow' as const, source: 'approval', reason: 'It was approved.' };
  const shown = approved ? { ...approved, rules: approval.rules ?? [], shadow: verdict.shadow, votes: [] } : verdict;
  announceVerdict(turn, call, shown, approval?.decision);
  for (const extension of turn.runtime.extensions) {
    if (!extension.beforeExecute) continue;
    try {
      await turn.wait(extension.beforeExecute(call, turn.session));
    } catch (error) {
      turn.signal.throwIfAborted();
      const vote: Vote = { action: 'deny', from: 'extension', source: extension.name, reason: errorMessage(error) };
      return deny(turn, call, combine([vote], call), approval);
    }
  }
  return undefined;
}

/** Why a call was let through, for the audit. */
export function groundsOfAdmission({ call, verdict, approval }: Admitted): Grounds {
  const { reason, rules, shadow } = verdict;
  return approval ? { ...groundsOf(approval), shadow } : { at: Date.now(), reason, rules, shadow, undoOf: call.undoOf };
}

/** What the approvers changed or said, for the model to read ahead of the result. */
export function remarkOf({ approval, args, quoted }: Admitted): string | undefined {
  const notes = approval?.answers?.map(({ note }) => (note ? ` ${note}` : '')).join('');
  const change = approval?.originalArguments
    ? ` The approver edited the arguments, and it ran with: ${quoted ?? JSON.stringify(args.json)}.`
    : '';
  return change || notes ? `${REMARK_START}${change}${notes}]` : undefined;
}

function invalid(turn: Turn, part: ToolCallPart, tool: CompiledTool | undefined, reason: string): Refused {
  const { name, arguments: args } = part;
  const grounds = tool?.sideEffect ? { at: Date.now(), reason, undoOf: turn.conversation.turn?.undoOf } : undefined;
  return { kind: 'refused', outcome: 'error', name, arguments: args, reason, grounds };
}

function deny(turn: Turn, call: GatedCall, verdict: Verdict, approval?: Approval): Refused {
  const { callId, name, arguments: args, sideEffect, undoOf } = call;
  const { reason, rules, shadow, votes } = verdict;
  announceVerdict(turn, call, verdict, verdict.source === 'approval' ? approval?.decision : undefined);
  for (const { denials } of turn.lineage()) denials.push({ callId, name, arguments: args, reason });
  const history = approval ? groundsOf(approval) : { at: Date.now(), undoOf };
  const grounds = sideEffect ? { ...history, reason, rules, shadow } : undefined;
  const isCorrectable = votes.length > 0 && votes.every((vote) => vote.isCorrectable);
  return { kind: 'refused', outcome: 'denied', name, arguments: args, reason, isCorrectable, grounds };
}

async function remember(turn: Turn, call: GatedCall, approval: Approval): Promise<void> {
  const { remember, approve } = approval.decision ?? {};
  if (!remember || (approve && !mayBeRemembered(approval))) return;
  try {
    await turn.wait(turn.runtime.options.permissionEngine?.remember?.(call, approve ? 'allow' : 'deny'));
  } catch (error) {
    turn.runtime.reportPrivateFailure('Remembering a decision', error);
  }
}
