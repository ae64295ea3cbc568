import { ReinsError } from '../errors.ts';
import { filterInput, hasFilters } from '../filters.ts';
import { newId } from '../ids.ts';
import { copyJson, type Json } from '../json.ts';
import { textContent } from '../messages.ts';
import type { BackgroundOptions } from '../ports/extension.ts';
import type { RunResult } from '../result.ts';
import type { Runtime } from '../runtime.ts';
import { BACKGROUND_SCOPE } from '../session/scopes.ts';
import { type ChildRole, Turn } from '../turn.ts';
import { untrustedIn } from '../untrusted.ts';
import { linkAbort } from '../waiting.ts';
import { playTurn } from './play-turn.ts';

/** A child is the same loop on a conversation of its own, inside its parent's journal. */
export async function spawnChild(
  runtime: Runtime,
  role: ChildRole,
  signal: AbortSignal,
  context: Json | undefined,
): Promise<RunResult> {
  const { spec, callId, parent } = role;
  const turn = new Turn(runtime, { signal, context, executionId: parent?.executionId }, role);
  const announcer = parent ?? turn;
  // A task that a filter refuses fails the child's run, which says so.
  const task = hasFilters(runtime) ? await filterInput(runtime, spec.input).catch(() => '') : spec.input;
  announcer.emit({ type: 'subagent_start', callId, name: spec.name, task, background: !parent });
  const result = (await playTurn(turn, { input: textContent(spec.input) })) as RunResult;
  announcer.emit({
    type: 'subagent_end',
    callId,
    name: spec.name,
    status: result.status,
    reason: result.reason,
    usage: result.usage,
  });
  return result;
}

export function spawnBackground(
  runtime: Runtime,
  { id, signal, context, ...spec }: BackgroundOptions,
  parentScope: string | undefined,
): Promise<RunResult> {
  if (runtime.closed) return Promise.reject(new ReinsError('agent_closed', 'This agent is closed.'));
  const scope = `${BACKGROUND_SCOPE}${newId('task')}/`;
  const role = { spec, scope, callId: id, canSuspend: false, untrusted: untrustedIn(runtime, parentScope) };
  const abort = linkAbort(signal);
  const done = runtime.journal
    .holding(async () => {
      const result = await spawnChild(runtime, role, abort.signal, copyJson(context));
      await runtime.journal.commit({ type: 'child_closed', scope });
      return result;
    })
    .finally(abort.unlink);
  runtime.keepTrackOf({ kind: 'background', scope, done, stop: () => abort.abort(undefined) });
  return done;
}
