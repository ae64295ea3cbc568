import { readFile } from 'node:fs/promises';
import { ConfigError, errorMessage, isRecord } from '@reins/core';

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}

/** Whether a system error says that nothing is at the path. */
export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

/** A file's text without its BOM; `undefined` when it does not exist. Any other fault is a `ConfigError`. */
export async function readTextFile(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    if (isMissing(cause)) return undefined;
    throw new ConfigError(`${path} cannot be read as UTF-8 text: ${errorMessage(cause)}.`, { cause });
  }
}
