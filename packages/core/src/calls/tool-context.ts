import { extract } from '../context/extract.ts';
import { ConfigError } from '../errors.ts';
import { filteredLines, hasFilters } from '../filters.ts';
import type { Admitted } from '../gate/admit.ts';
import { judge } from '../gate/judge.ts';
import { Questions } from '../gate/questions.ts';
import { copyJson, deepFreeze } from '../json.ts';
import type { RunResult } from '../result.ts';
import { union } from '../session/fold.ts';
import { scopeOfCall } from '../session/scopes.ts';
import type { ToolContext } from '../tool.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { type LinkedAbort, linkAbort, untilAborted } from '../waiting.ts';

/** What a tool has done through its context, in one attempt. */
export interface Doings {
  children: Promise<RunResult>[];
  childrenAbort?: LinkedAbort;
  questions?: Questions;
  untrusted?: readonly string[];
  hasEnded?: true;
}

export function toolContextFor(
  turn: Turn,
  { call, allowedBy }: Admitted,
  { signal, idempotencyKey }: Pick<ToolContext, 'signal' | 'idempotencyKey'>,
  doings: Doings,
): ToolContext {
  const { runtime } = turn;
  const { callId, name, context } = call;
  const show = (text: string) => {
    if (!turn.isEnding) turn.emit({ type: 'tool_output', callId, name, text });
  };
  const refuseIfEnded = (action: string) => {
    if (doings.hasEnded) throw new ConfigError(`The call to ${name} has ended, so it can ${action}.`);
  };
  return {
    ...turn.scopeOf(callId),
    context,
    signal,
    idempotencyKey,
    allowedBy,
    session: turn.session,
    output: hasFilters(runtime) ? filteredLines(runtime, name, (text) => doings.hasEnded || show(text)) : show,
    askUser(question) {
      doings.questions ??= new Questions(turn, call);
      return doings.questions.ask(question, signal);
    },
    markUntrusted(names) {
      doings.untrusted = union(doings.untrusted, names);
    },
    async extract(request) {
      refuseIfEnded('call the model no more');
      return untilAborted(extract(turn, name, request), signal);
    },
    async check(other) {
      // Rules can speak of a tool that this agent does not offer, as when search stands in for reading.
      const { sideEffect = false, needsApproval = false } = currentTools(turn).byName.get(other.name) ?? {};
      const judged = { ...call, name: other.name, arguments: deepFreeze(copyJson(other.arguments)) };
      const { action, reason, source, rule } = await judge(turn, { ...judged, sideEffect, needsApproval });
      return { action, reason, source, rule };
    },
    async spawn(spec) {
      refuseIfEnded('spawn no child');
      doings.childrenAbort ??= linkAbort(signal);
      const scope = `${scopeOfCall(turn.scope, callId)}${doings.children.length}/`;
      const role = { spec, scope, callId, parent: turn, canSuspend: turn.canSuspend && !call.sideEffect };
      const run = runtime.spawner.spawnChild(runtime, role, doings.childrenAbort.signal, context);
      doings.children.push(run);
      return run;
    },
  };
}
