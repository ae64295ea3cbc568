import { ConfigError, errorMessage, ToolError } from '../errors.ts';
import type { Admitted } from '../gate/admit.ts';
import { judge } from '../gate/judge.ts';
import { copyJson, deepFreeze } from '../json.ts';
import { spawnChild } from '../loop/spawn.ts';
import { type ContentPart, textContent } from '../messages.ts';
import { defaultTransport } from '../ports/transport.ts';
import type { RunResult } from '../result.ts';
import { scopeOfCall } from '../session/fold.ts';
import { type ToolContext, toContent } from '../tool.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { type LinkedAbort, linkAbort, onAbort, startTimer, timedOut, untilAborted } from '../waiting.ts';

/** The tool returned, or threw a `ToolError`. */
export interface Known {
  kind: 'known';
  content: ContentPart[];
  isError: boolean;
}

/** The tool threw something else, or is still running. */
export interface Unfinished {
  kind: 'unfinished';
  why: string;
  late?: Promise<Known | Unfinished>;
}

export type Attempt = Known | Unfinished | { kind: 'suspended' };

interface Children {
  runs: Promise<RunResult>[];
  abort?: LinkedAbort;
  hasEnded?: true;
}

/** Runs a tool once. After its signal it has `cleanupMs` to stop, and is then left behind. */
export async function attempt(turn: Turn, admitted: Admitted, idempotencyKey: string): Promise<Attempt> {
  const { tool } = admitted.tool;
  const limit = tool.timeoutMs === undefined ? undefined : linkAbort(turn.signal, tool.timeoutMs);
  const signal = limit?.signal ?? turn.signal;
  const children: Children = { runs: [] };
  const running = invoke(admitted, contextFor(turn, admitted, { signal, idempotencyKey }, children));
  const outcome = await withinGrace(running, signal, turn.runtime.cleanupMs);
  limit?.unlink();
  children.hasEnded = true;
  if (!children.abort) return outcome;

  // No child outlives the call that spawned it.
  children.abort.abort(new Error('The call that spawned it has ended.'));
  children.abort.unlink();
  const results = await Promise.all(children.runs);
  return results.some(({ status }) => status === 'suspended') ? { kind: 'suspended' } : outcome;
}

export function knownResult(value: unknown): Known {
  try {
    return { kind: 'known', content: toContent(value), isError: false };
  } catch (error) {
    return {
      kind: 'known',
      content: textContent(`It ran, but its result cannot be shown: ${errorMessage(error)}`),
      isError: false,
    };
  }
}

async function invoke({ tool, args }: Admitted, context: ToolContext): Promise<Known | Unfinished> {
  try {
    return knownResult(await tool.tool.execute(args.value, context));
  } catch (error) {
    if (error instanceof ToolError)
      return { kind: 'known', content: textContent(`Error: ${error.message}`), isError: true };
    return { kind: 'unfinished', why: context.signal.aborted ? whyAborted(context.signal) : errorMessage(error) };
  }
}

function whyAborted(signal: AbortSignal): string {
  return timedOut(signal) ? `It timed out. ${errorMessage(signal.reason)}` : 'It was cancelled while it ran.';
}

function withinGrace(
  running: Promise<Known | Unfinished>,
  signal: AbortSignal,
  graceMs: number,
): Promise<Known | Unfinished> {
  return new Promise((resolve) => {
    let stopTimer: (() => void) | undefined;
    const unlisten = onAbort(signal, () => {
      stopTimer = startTimer(graceMs, () => resolve({ kind: 'unfinished', why: whyAborted(signal), late: running }));
    });
    running.then((outcome) => {
      unlisten();
      stopTimer?.();
      resolve(outcome);
    });
  });
}

function contextFor(
  turn: Turn,
  { call, allowedBy }: Admitted,
  { signal, idempotencyKey }: Pick<ToolContext, 'signal' | 'idempotencyKey'>,
  children: Children,
): ToolContext {
  const { callId, name, context } = call;
  return {
    ...turn.scopeOf(callId),
    context,
    signal,
    idempotencyKey,
    allowedBy,
    session: turn.session,
    output(text) {
      if (!turn.isEnding) turn.emit({ type: 'tool_output', callId, name, text });
    },
    async askUser(question) {
      const { transport } = turn.runtime.options;
      const asked =
        !turn.isBackground && transport?.askUser ? (transport as typeof defaultTransport) : defaultTransport;
      return untilAborted(asked.askUser(question, { signal }), signal);
    },
    async check(other) {
      // Rules can speak of a tool that this agent does not offer, as when search stands in for reading.
      const { sideEffect = false, needsApproval = false } = currentTools(turn).byName.get(other.name) ?? {};
      const args = deepFreeze(copyJson(other.arguments));
      const { allowedBy, ...decision } = await judge(turn, {
        ...call,
        name: other.name,
        arguments: args,
        sideEffect,
        needsApproval,
      });
      return decision;
    },
    async spawn(spec) {
      if (children.hasEnded) throw new ConfigError(`The call to ${name} has ended, so it can spawn no child.`);
      children.abort ??= linkAbort(signal);
      const scope = `${scopeOfCall(turn.child?.scope, callId)}${children.runs.length}/`;
      const canSuspend = turn.canSuspend && !call.sideEffect;
      const run = spawnChild(
        turn.runtime,
        { spec, scope, callId, parent: turn, canSuspend },
        children.abort.signal,
        context,
      );
      children.runs.push(run);
      return run;
    },
  };
}
