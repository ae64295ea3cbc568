import type { CompiledTool } from '../compiled-tool.ts';
import { errorMessage } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { GatedCall, PermissionDecision } from '../ports/permission-engine.ts';
import type { ToolContext } from '../tool.ts';
import type { Turn } from '../turn.ts';

export interface Verdict extends PermissionDecision {
  source: string;
  allowedBy?: ToolContext['allowedBy'];
}

export function describeCall(turn: Turn, tool: CompiledTool, callId: string, args: JsonObject): GatedCall {
  const { spec, sideEffect, needsApproval } = tool;
  return Object.freeze({
    name: spec.name,
    arguments: args,
    sideEffect,
    needsApproval,
    ...turn.scopeOf(callId),
  });
}

/** What the engine, the host's policy and the tool itself say about a call, taken together. It asks nobody. */
export async function judge(turn: Turn, call: GatedCall): Promise<Verdict> {
  const engine = await askEngine(turn, call);
  if (engine?.action === 'deny') return engine;
  const host = await askHost(turn, call);
  if (host?.action === 'deny') return host;
  if (turn.runtime.journal.state.writes.some(({ name, unknown }) => unknown && name === call.name)) {
    const reason = `An earlier call to ${call.name} may or may not have taken effect.`;
    return { action: 'ask', source: 'unknown_write', reason };
  }
  if (engine?.action === 'ask') return engine;
  if (host?.action === 'ask') return host;
  if (engine) return { ...engine, allowedBy: 'engine' };
  if (host) return host;
  if (call.needsApproval) return { action: 'ask', source: 'tool', reason: `${call.name} needs approval.` };
  return { action: 'allow', source: 'tool', reason: `${call.name} needs no approval.`, allowedBy: 'default' };
}

async function askEngine(turn: Turn, call: GatedCall): Promise<Verdict | undefined> {
  try {
    const decision = await turn.wait(turn.runtime.options.permissionEngine?.decide(call));
    if (decision === undefined) return undefined;
    const { action, reason = 'The permission engine gave no reason.', source = 'engine', rule } = decision;
    return { action: action === 'allow' || action === 'ask' ? action : 'deny', reason, source, rule };
  } catch (error) {
    turn.signal.throwIfAborted();
    return { action: 'deny', source: 'engine', reason: `The permission engine failed: ${errorMessage(error)}` };
  }
}

async function askHost(turn: Turn, call: GatedCall): Promise<Verdict | undefined> {
  const { authorize } = turn.runtime.options;
  if (!authorize) return undefined;
  const source = 'authorize';
  try {
    const answer = await turn.wait(authorize(call));
    if (answer === true) return { action: 'allow', source, reason: "The host's policy allows it.", allowedBy: source };
    if (answer === 'ask') return { action: 'ask', source, reason: "The host's policy wants an approval for it." };
    return { action: 'deny', source, reason: "The host's policy does not allow it." };
  } catch (error) {
    turn.signal.throwIfAborted();
    // The error is the host's own, and may say more than the model should know.
    turn.runtime.reportPrivateFailure('authorize', error);
    return { action: 'deny', source, reason: "The host's policy could not be checked." };
  }
}
