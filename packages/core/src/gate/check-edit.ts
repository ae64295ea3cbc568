import { ReinsError } from '../errors.ts';
import { copyJson, deepFreeze, isRecord, type Json, type JsonObject } from '../json.ts';
import type { Runtime } from '../runtime.ts';
import { HOST_SCOPE } from '../session/scopes.ts';
import { findApproval } from '../session/waits.ts';
import { SessionHandle } from '../session-handle.ts';
import { collectTools } from '../toolset.ts';
import { Turn } from '../turn.ts';
import { validateArguments } from './arguments.ts';
import { describeCall, judge } from './judge.ts';

/** What the gate would say to a waiting call if it had other arguments. */
export interface EditCheck {
  /** The verdict, or `invalid` if the arguments do not fit the tool's schema. */
  action: 'allow' | 'ask' | 'deny' | 'invalid';
  /** The verdict's reason, or what is wrong with the arguments. */
  reason: string;
  /** The arguments as the schema made them. */
  arguments: JsonObject;
}

export async function checkEdit(
  runtime: Runtime,
  callId: string,
  given: JsonObject,
  context?: Json,
): Promise<EditCheck> {
  const approval = findApproval(runtime.journal.state, callId);
  if (!approval) throw new ReinsError('unknown_approval', `No call with the id ${callId} waits for approval.`);
  const invalid = (reason: string): EditCheck => ({ action: 'invalid', reason, arguments: given });
  const tool = collectTools(runtime).byName.get(approval.name);
  if (!tool) return invalid(`This agent no longer has the tool ${approval.name}.`);
  const args = isRecord(given) ? await validateArguments(tool, copyJson(given)) : 'they are not an object';
  if (typeof args === 'string') return invalid(`The edited arguments are invalid: ${args}.`);

  const { scope } = approval;
  const turn = new Turn(runtime, { context: deepFreeze(copyJson(context ?? approval.context)) });
  turn.scope = scope;
  if (scope && scope !== HOST_SCOPE) turn.session = new SessionHandle(runtime, scope);
  const { action, reason } = await judge(turn, describeCall(turn, tool, callId, args.json)).finally(turn.abort.unlink);
  return { action, reason, arguments: args.json };
}
