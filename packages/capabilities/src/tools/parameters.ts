/** Closed, so that a misspelt argument is an error. Frozen, so that core compiles it once for all agents. */
export function parameters(required: Record<string, object>, optional: Record<string, object> = {}) {
  const properties = { ...required, ...optional };
  return Object.freeze({ type: 'object', properties, required: Object.keys(required), additionalProperties: false });
}

export const TEXT = { type: 'string' };
export const FILLED_TEXT = { type: 'string', minLength: 1 };
export const FOLDER = { type: 'string', default: '.' };
export const OFF = { type: 'boolean', default: false };
export const ON = { type: 'boolean', default: true };
