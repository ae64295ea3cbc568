import { ConfigError } from '@reins/core';

/** Plan mode is not among them: it is entered with `/plan`, which remembers the mode to return to. */
export const PERMISSION_MODES = ['read-only', 'workspace-write', 'full-access'] as const;

/** A permission mode that a session can start in. */
export type StartingMode = (typeof PERMISSION_MODES)[number];

/** Checks that a value is a mode that a session can start in. `source` names the flag or key that the value came from. */
export function parsePermissionMode(value: unknown, source: string): StartingMode {
  const mode = PERMISSION_MODES.find((name) => name === value);
  if (mode) return mode;
  throw new ConfigError(`${source} must be one of ${PERMISSION_MODES.join(', ')}, not ${JSON.stringify(value)}.`);
}
