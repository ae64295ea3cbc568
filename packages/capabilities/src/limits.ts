import { type Context, createContext, Script } from 'node:vm';
import { ToolError } from '@reins/core';
import { errorCode } from '@reins/node-kit';

/** In characters. A longer result is saved to a file, so the built-in tools keep under it. */
export const LONGEST_RESULT = 40_000;
/** What a tool may fill with content, leaving room for its notes. */
export const CONTENT_ROOM = LONGEST_RESULT - 1000;
export const LONGEST_LINE = 2000;
export const LARGEST_EDITED_BYTES = 16 * 1024 * 1024;
export const READ_TIMEOUT_MS = 60_000;

const LONGEST_STALL_MS = 3000;
let watchdog: { script: Script; context: Context } | undefined;

/** Interrupts synchronous work, such as a backtracking pattern, that would stall every agent in the process. */
export function withTimeLimit<Result>(subject: string, work: () => Result): Result {
  watchdog ??= { script: new Script('work()'), context: createContext() };
  const { script, context } = watchdog;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LONGEST_STALL_MS });
  } catch (cause) {
    if (errorCode(cause) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new ToolError(`${subject} is too complex, and was given up on.`, { cause });
  } finally {
    context.work = undefined;
  }
}
