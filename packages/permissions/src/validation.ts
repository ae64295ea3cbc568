import { ConfigError, isRecord } from '@reins/core';

/** The error for rules that cannot be used as given. Nothing runs without them, since a lost deny would open a door. */
export class PermissionConfigError extends ConfigError {
  /** The name of this class of error. */
  override name = 'PermissionConfigError';
}

/** An object with no key but the known ones. */
export function fieldsOf(value: unknown, known: readonly string[], where: string): Record<string, unknown> {
  if (!isRecord(value)) throw new PermissionConfigError(`${where} must be an object.`);
  const stray = Object.keys(value).find((key) => !known.includes(key));
  if (stray === undefined) return value;
  throw new PermissionConfigError(`${where}: unknown key ${JSON.stringify(stray)}. The keys are ${known.join(', ')}.`);
}
