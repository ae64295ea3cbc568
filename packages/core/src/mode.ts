import { ConfigError } from './errors.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import type { Runtime } from './runtime.ts';
import type { EntryBody } from './session/entries.ts';

// Plan mode is kept by its own extension, with the mode to return to.
const LOOSEST_FIRST: readonly (PermissionMode | undefined)[] = ['full-access', 'workspace-write', 'read-only', 'plan'];

export function setPermissionMode(runtime: Runtime, mode: PermissionMode): void {
  const engine = runtime.options.permissionEngine;
  if (!engine?.setMode) throw new ConfigError('Modes need a permissionEngine that has them, and this agent has none.');
  const previousMode = engine.mode;
  engine.setMode(mode);
  runtime.hasChosenMode = true;
  if (mode !== previousMode) runtime.emit({ type: 'mode_changed', mode, previousMode });
  if (runtime.closed || !runtime.options.sessionStore) return;

  // A session that does not exist yet, or that another owner holds, gets the mode with its next run.
  const { journal } = runtime;
  const done = journal
    .holding(async () => {
      const entries = journal.seq > 0 ? modeEntries(runtime) : [];
      if (entries.length) await journal.commit(...entries);
    })
    .catch((error) => runtime.reportFailure('Recording the permission mode', error));
  runtime.keepTrackOf({ kind: 'record', done, stop: () => done });
}

/** The entry that records the current mode, where the journal lacks it. */
export function modeEntries({ options, journal, hasChosenMode }: Runtime): EntryBody[] {
  const mode = options.permissionEngine?.mode;
  const isWorthKeeping = mode === 'read-only' || (hasChosenMode && mode !== 'plan');
  return mode && isWorthKeeping && mode !== journal.state.mode ? [{ type: 'mode_changed', mode }] : [];
}

/** A session that is reopened keeps its mode, if that is stricter than the one that it is opened with. */
export function restoreMode(runtime: Runtime): void {
  const engine = runtime.options.permissionEngine;
  const { mode } = runtime.journal.state;
  const previousMode = engine?.mode;
  if (!mode || !engine?.setMode || runtime.hasChosenMode) return;
  if (LOOSEST_FIRST.indexOf(mode) <= LOOSEST_FIRST.indexOf(previousMode)) return;
  engine.setMode(mode);
  runtime.emit({ type: 'mode_changed', mode, previousMode });
}
