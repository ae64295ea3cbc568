import { ConfigError, errorMessage, isRecord } from '@reins/core';

const FRONT_MATTER = /^---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/;

/** Splits Markdown into its YAML front matter, if it has any, and the rest. */
export function splitFrontMatter(text: string): { yaml: string | undefined; body: string } {
  const match = FRONT_MATTER.exec(text);
  return { yaml: match?.[1], body: text.slice(match?.[0].length ?? 0).trim() };
}

/** A YAML (or JSON) mapping; empty text is an empty one. Any fault is a `ConfigError` naming `source`. */
export async function parseYamlObject(text: string, source: string): Promise<Record<string, unknown>> {
  const { parse } = await import('yaml');
  let value: unknown;
  try {
    value = parse(text, { logLevel: 'error' }) ?? {};
  } catch (cause) {
    throw new ConfigError(`${source} is not valid YAML: ${errorMessage(cause).split('\n')[0]}`, { cause });
  }
  if (!isRecord(value)) throw new ConfigError(`${source} must hold keys with values.`);
  return value;
}
