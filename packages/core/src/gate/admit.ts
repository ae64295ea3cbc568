import { childrenNote } from '../calls/results.ts';
import type { CompiledTool } from '../compiled-tool.ts';
import { errorMessage } from '../errors.ts';
import { isRecord } from '../json.ts';
import type { ToolCallPart } from '../messages.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import type { Approval } from '../session/entries.ts';
import type { ToolContext } from '../tool.ts';
import type { Toolset } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { announceVerdict, findApproval, hasExpired, requestApproval } from './approval.ts';
import { type Arguments, reviveArguments, validateArguments } from './arguments.ts';
import { describeCall, judge, type Verdict } from './judge.ts';

export interface Admitted {
  kind: 'admitted';
  tool: CompiledTool;
  call: GatedCall;
  args: Arguments;
  allowedBy: ToolContext['allowedBy'];
  verdict?: Verdict;
  approval?: Approval;
  /** For the model, ahead of the result. */
  remark?: string;
}

export interface Refused {
  kind: 'refused';
  outcome: 'error' | 'denied';
  text: string;
}

type Admission = Admitted | Refused | { kind: 'deferred' };

const invalid = (text: string): Refused => ({ kind: 'refused', outcome: 'error', text });

/** The one gate: validate, ask the engine, ask the host's policy, and ask a person if need be. */
export async function admit(turn: Turn, part: ToolCallPart, { byName }: Toolset): Promise<Admission> {
  const tool = byName.get(part.name);
  if (!tool)
    return invalid(`Unknown tool "${part.name}". The tools are: ${[...byName.keys()].join(', ') || '(none)'}.`);
  if (part.invalidArguments)
    return invalid(`Invalid arguments for ${part.name}: ${part.invalidArguments}. It was not run.`);

  if (!findApproval(turn, part.id)) {
    const args = await turn.wait(validateArguments(tool, part.arguments));
    if (typeof args === 'string') return invalid(`Invalid arguments for ${part.name}: ${args}. It was not run.`);
    const call = describeCall(turn, tool, part.id, args.json);
    const verdict = await judge(turn, call);
    if (verdict.action === 'deny') return deny(turn, call, verdict);
    if (verdict.allowedBy) return { kind: 'admitted', tool, call, args, allowedBy: verdict.allowedBy, verdict };
    await requestApproval(turn, tool, call, args, verdict);
  }
  return admitAfterAsking(turn, tool, part, findApproval(turn, part.id) as Approval);
}

async function admitAfterAsking(
  turn: Turn,
  tool: CompiledTool,
  part: ToolCallPart,
  approval: Approval,
): Promise<Admission> {
  const { decision } = approval;
  const asked = describeCall(turn, tool, part.id, approval.arguments);
  const refuse = (reason: string) => deny(turn, asked, { action: 'deny', source: 'approval', reason }, decision);
  const said = decision?.note ? ` ${decision.note}` : '';
  if (decision && !decision.approve) {
    if (decision.remember) await remember(turn, asked, 'deny');
    return refuse(`${approval.reason} It was not approved.${said}`);
  }
  if (hasExpired(approval)) return refuse('The approval expired.');
  if (!decision) return { kind: 'deferred' };

  const edited = decision.arguments;
  if (edited !== undefined && !isRecord(edited)) return refuse('The edited arguments are not an object.');
  const args = await turn.wait(
    edited ? validateArguments(tool, edited) : reviveArguments(tool, approval.arguments, part.arguments),
  );
  if (typeof args === 'string') return refuse(`The edited arguments are invalid: ${args}.`);
  if (!args) return refuse("The approved arguments no longer fit the tool's schema.");

  // The world may have changed during the wait. A person has answered, so now only a deny counts.
  const call = describeCall(turn, tool, part.id, args.json);
  const verdict = await judge(turn, call);
  if (verdict.action === 'deny') return deny(turn, call, verdict);
  if (decision.remember) await remember(turn, call, 'allow');
  const change = edited ? ` The approver edited the arguments, and it ran with: ${JSON.stringify(args.json)}.` : '';
  const remark = change || said ? `[Approved.${change}${said}]` : undefined;
  return { kind: 'admitted', tool, call, args, allowedBy: 'approval', approval, remark };
}

/** The last step before a start is recorded. Extensions can still refuse here. */
export async function clearToStart(
  turn: Turn,
  { call, verdict, approval }: Pick<Admitted, 'call' | 'verdict' | 'approval'>,
): Promise<Refused | undefined> {
  const approved: Verdict = { action: 'allow', source: 'approval', reason: 'It was approved.' };
  announceVerdict(turn, call, verdict ?? approved, approval?.decision);
  for (const extension of turn.runtime.extensions) {
    if (!extension.beforeExecute) continue;
    try {
      await turn.wait(extension.beforeExecute(call, turn.session));
    } catch (error) {
      turn.signal.throwIfAborted();
      return deny(turn, call, { action: 'deny', source: extension.name, reason: errorMessage(error) });
    }
  }
  return undefined;
}

function deny(turn: Turn, call: GatedCall, verdict: Verdict, decision?: Approval['decision']): Refused {
  const { callId, name, arguments: args } = call;
  announceVerdict(turn, call, verdict, decision);
  for (const { denials } of turn.lineage()) denials.push({ callId, name, arguments: args, reason: verdict.reason });
  const effect = childrenNote(turn, callId) ?? 'The call was not run.';
  const text = `Denied: ${verdict.reason}\n${effect} Do not retry it or work around the refusal; tell the user what you could not do.`;
  return { kind: 'refused', outcome: 'denied', text };
}

async function remember(turn: Turn, call: GatedCall, action: 'allow' | 'deny'): Promise<void> {
  try {
    await turn.wait(turn.runtime.options.permissionEngine?.remember?.(call, action));
  } catch (error) {
    turn.runtime.reportPrivateFailure('Remembering a decision', error);
  }
}
