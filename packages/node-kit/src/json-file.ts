import { ConfigError, errorMessage, isRecord } from '@reins/core';
import stripJsonComments from 'strip-json-comments';
import { readTextFile } from './text-file.ts';

/** Parses a JSON object that may have comments and trailing commas. Any fault is a `ConfigError` that names `source`. */
export function parseJsonObject(text: string, source: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(stripJsonComments(text.replace(/\r\n?/g, '\n'), { trailingCommas: true }));
  } catch (cause) {
    // The parser's message can quote the file, which may hold keys.
    const fault = errorMessage(cause).replace(/, (\.\.\.)?".*/s, '');
    throw new ConfigError(`${source} is not valid JSON: ${fault}.`, { cause });
  }
  if (!isRecord(value)) throw new ConfigError(`${source} must hold a JSON object.`);
  return value;
}

/**
 * Reads a file's JSON object, which may have comments and trailing commas. A missing file gives `undefined`, and any
 * other fault is a `ConfigError` that names the file.
 *
 * @example
 * const config = (await readJsonObject('config.json')) ?? {};
 */
export async function readJsonObject(path: string): Promise<Record<string, unknown> | undefined> {
  const text = await readTextFile(path);
  return text === undefined ? undefined : parseJsonObject(text, path);
}
