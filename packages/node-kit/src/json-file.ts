import { createRequire } from 'node:module';
import { ConfigError, isRecord } from '@reins/core';
import type { ParseError } from 'jsonc-parser';
import { readTextFile } from './text-file.ts';

// It takes 12 ms to load, which a start with only plain JSON files should not pay.
const jsonc = (): typeof import('jsonc-parser') => createRequire(import.meta.url)('jsonc-parser');

function parseWithComments(text: string, source: string): unknown {
  const { parse, printParseErrorCode } = jsonc();
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  // The text is never quoted, since it may hold keys.
  const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
  throw new ConfigError(`${source} is not valid JSON: ${printParseErrorCode(errors[0].error)} in line ${line}.`);
}

/** Parses a JSON object that may have comments and trailing commas. Any fault is a `ConfigError` that names `source`. */
export function parseJsonObject(text: string, source: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    value = parseWithComments(text, source);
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

/** Gives JSON text in which the value under `keys` is replaced or added. The rest stays, with its comments. */
export function withJsonValue(text: string, keys: readonly string[], value: unknown): string {
  const { applyEdits, modify } = jsonc();
  return applyEdits(text, modify(text, [...keys], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}
