import { redact } from '@reins/core';

const CREDENTIAL_HEADER = /(?:authorization|cookie)$/i;

/** Asks `redact` itself, so that there is one list of the names that mark a secret. */
function namesSecret(key: string): boolean {
  return CREDENTIAL_HEADER.test(key) || !redact(`${key}="x"`).endsWith('"x"');
}

/** A replacer for `JSON.stringify`. Redacting the finished JSON instead could break its syntax. */
export function redactValue(key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return value.toString();
  if (value instanceof Error) return redact(`${value.name}: ${value.message}`);
  if (typeof value !== 'string' || !value) return value;
  return namesSecret(key) ? '[REDACTED:password]' : redact(value);
}
