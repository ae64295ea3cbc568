import { join } from 'node:path';

/** For the environment of child processes. Without it, each one would strip the types from the sources again. */
export const NODE_COMPILE_CACHE = join(import.meta.dirname, '../../node_modules/.cache/compiled');

/** Whether `REINS_FULL_TESTS` is set. It adds the long sweeps, and lets no suite skip for want of a program. */
export const FULL_TESTS = Boolean(process.env.REINS_FULL_TESTS);

/**
 * Says whether the tests that need a program can run. If it is missing, an ordinary run warns and skips them, and a
 * full run fails. `found` is whatever the search for the program gave, such as its path.
 *
 * @example
 * describe.runIf(hasProgram('tmux', spawnSync('tmux', ['-V']).status === 0))('in a real terminal', () => {});
 */
export function hasProgram(name: string, found: unknown): boolean {
  if (found) return true;
  if (FULL_TESTS) throw new Error(`The full tests need ${name}, which is missing or cannot run here.`);
  console.warn(`Skipping the tests that need ${name}, which is missing or cannot run here.`);
  return false;
}
