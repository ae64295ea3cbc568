import { errorMessage, ToolError } from '../errors.ts';
import type { Admitted } from '../gate/admit.ts';
import { textContent } from '../messages.ts';
import type { ToolResult } from '../ports/extension.ts';
import { type ToolContext, toContent } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { linkAbort, timedOut, withinGrace } from '../waiting.ts';
import { type AttemptState, toolContextFor } from './tool-context.ts';

/** The tool returned, or threw a `ToolError`. */
export interface Known extends ToolResult {
  kind: 'known';
}

/** The tool threw something else, or is still running. */
export interface Unfinished extends Pick<ToolResult, 'untrusted'> {
  kind: 'unfinished';
  why: string;
  late?: Promise<Known | Unfinished>;
}

export type Attempt = Known | Unfinished | { kind: 'suspended' };

/** Runs a tool once. After its signal it has `cleanupMs` to stop, and is then left behind. */
export async function attempt(
  turn: Turn,
  admitted: Admitted,
  idempotencyKey: string,
  isRepeat = false,
): Promise<Attempt> {
  const { timeoutMs } = admitted.tool.tool;
  const limit = timeoutMs ? linkAbort(turn.signal, timeoutMs) : undefined;
  const signal = limit?.signal ?? turn.signal;
  const state: AttemptState = { children: [] };
  const running = invoke(admitted, toolContextFor(turn, admitted, { signal, idempotencyKey, isRepeat }, state), state);
  const outcome = await withinGrace(running, signal, turn.runtime.cleanupMs, (): Unfinished => {
    return { kind: 'unfinished', why: whyAborted(signal), late: running };
  });
  limit?.unlink();
  state.hasEnded = true;

  // No child outlives the call that spawned it.
  state.childrenAbort?.abort(new Error('The call that spawned it has ended.'));
  state.childrenAbort?.unlink();
  const results = state.children.length ? await Promise.all(state.children) : [];
  const isDeferred = state.questions?.deferred && !signal.aborted;
  if (isDeferred) await state.questions?.record();
  return isDeferred || results.some(({ status }) => status === 'suspended') ? { kind: 'suspended' } : outcome;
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

async function invoke(
  { tool, args }: Admitted,
  context: ToolContext,
  state: AttemptState,
): Promise<Known | Unfinished> {
  let outcome: Known | Unfinished;
  try {
    outcome = knownResult(await tool.tool.execute(args.value, context));
  } catch (error) {
    outcome = isToolError(error)
      ? { kind: 'known', content: textContent(`Error: ${errorMessage(error)}`), isError: true }
      : { kind: 'unfinished', why: context.signal.aborted ? whyAborted(context.signal) : errorMessage(error) };
  }
  outcome.untrusted = state.untrusted;
  return outcome;
}

/** Even a look at what was thrown can throw, if it is a proxy. */
function isToolError(error: unknown): boolean {
  try {
    return error instanceof ToolError;
  } catch {
    return false;
  }
}

function whyAborted(signal: AbortSignal): string {
  return timedOut(signal) ? `It timed out. ${errorMessage(signal.reason)}` : 'It was cancelled while it ran.';
}
