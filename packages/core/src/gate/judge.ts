import type { CompiledTool } from '../compiled-tool.ts';
import { errorMessage } from '../errors.ts';
import type { Awaitable, JsonObject } from '../json.ts';
import type { Extension, Opinion } from '../ports/extension.ts';
import type { JudgedCall } from '../ports/permission-engine.ts';
import type { Write } from '../session/entries.ts';
import { isSameRequest } from '../session/waits.ts';
import type { Turn } from '../turn.ts';
import { untrustedIn } from '../untrusted.ts';
import { combine, toVote, type Verdict, type Vote } from './verdict.ts';

export function describeCall(turn: Turn, tool: CompiledTool, callId: string, args: JsonObject): JudgedCall {
  const { spec, sideEffect, needsApproval } = tool;
  const undoOf = turn.conversation.turn?.undoOf;
  const earlier = tool.tool.idempotent && earlierUnknownWrite(turn, spec.name, args);
  return Object.freeze({
    name: spec.name,
    arguments: args,
    sideEffect,
    needsApproval,
    ...turn.scopeOf(callId),
    untrusted: untrustedIn(turn.runtime, turn.scope),
    writeId: earlier ? writeIdOf(earlier) : callId,
    ...(undoOf && { undoOf }),
  });
}

export const writeIdOf = ({ writeId, callId }: Write) => writeId ?? callId;

/** The same person's earlier attempt at this very write, if nobody knows what became of it. */
export function earlierUnknownWrite(turn: Turn, name: string, args: JsonObject): Write | undefined {
  const request = { name, arguments: args, context: turn.context };
  const isDryRun = turn.runtime.substitute !== undefined;
  return turn.runtime.journal.state.writes.find(
    (write) => write.unknown && isDryRun === Boolean(write.isDryRun) && isSameRequest(write, request),
  );
}

/** What the engine, the host and the extensions say about a call, beside `objections`. It asks no person. */
export async function judge(turn: Turn, call: JudgedCall, objections: readonly Vote[] = []): Promise<Verdict> {
  const { journal, options, extensions } = turn.runtime;
  const votes: Vote[] = [];
  if (journal.state.writes.some(({ name, unknown }) => unknown && name === call.name)) {
    const reason = `An earlier call to ${call.name} may or may not have taken effect.`;
    votes.push({ action: 'ask', from: 'gate', source: 'unknown_write', reason });
  }
  if (options.permissionEngine) votes.push(...(await askEngine(turn, call)));
  if (votes.some(({ action, shadow }) => action === 'deny' && !shadow)) return combine(votes, call);

  if (options.authorize) votes.push(await askHost(turn, call));
  for (const extension of extensions) {
    if (!extension.decide) continue;
    votes.push(...(await votesOf(turn, extension, () => turn.wait(extension.decide?.(call, turn.session)))));
  }
  votes.push(...objections);
  return combine([...votes, ...defaultVote(turn, call, votes)], call);
}

function defaultVote({ runtime }: Turn, { name, sideEffect, needsApproval }: JudgedCall, votes: Vote[]): Vote[] {
  const binding = votes.filter(({ shadow }) => !shadow);
  const hasRule = binding.some(({ from }) => from === 'authorize' || from === 'extension');
  if (runtime.options.askUnlessAllowed && sideEffect && !hasRule) {
    const reason = `No rule allows ${name} without approval.`;
    return [{ action: 'ask', from: 'gate', source: 'no_rule', reason, isDefault: true }];
  }
  if (binding.length) return [];
  const reason = `${name} needs ${needsApproval ? '' : 'no '}approval.`;
  return [{ action: needsApproval ? 'ask' : 'allow', from: 'tool', source: 'tool', reason, isDefault: true }];
}

async function askEngine(turn: Turn, call: JudgedCall): Promise<Vote[]> {
  try {
    const decision = await turn.wait(turn.runtime.options.permissionEngine?.decide(call));
    return decision === undefined ? [] : [toVote(decision, 'engine', 'engine')];
  } catch (error) {
    turn.signal.throwIfAborted();
    const reason = `The permission engine failed: ${errorMessage(error)}`;
    return [{ action: 'deny', from: 'engine', source: 'engine', reason }];
  }
}

async function askHost(turn: Turn, call: JudgedCall): Promise<Vote> {
  const say = (action: Vote['action'], reason: string): Vote => ({
    action,
    from: 'authorize',
    source: 'authorize',
    reason,
  });
  try {
    const answer = await turn.wait(turn.runtime.options.authorize?.(call));
    if (answer === true) return say('allow', "The host's policy allows it.");
    if (answer === 'ask') return say('ask', "The host's policy wants an approval for it.");
    if (typeof answer === 'object' && answer?.action) return toVote(answer, 'authorize', 'authorize');
    return say('deny', "The host's policy does not allow it.");
  } catch (error) {
    turn.signal.throwIfAborted();
    // The error is the host's own, and may say more than the model should know.
    turn.runtime.reportPrivateFailure('authorize', error);
    return say('deny', "The host's policy could not be checked.");
  }
}

/** An extension's opinion as votes. A throw is a deny. */
export async function votesOf(turn: Turn, { name }: Extension, ask: () => Awaitable<Opinion>): Promise<Vote[]> {
  try {
    return [(await ask()) ?? []].flat().map((decision) => toVote(decision, 'extension', name));
  } catch (error) {
    turn.signal.throwIfAborted();
    turn.runtime.reportPrivateFailure(name, error);
    return [{ action: 'deny', from: 'extension', source: name, reason: `The rules of ${name} could not be checked.` }];
  }
}
