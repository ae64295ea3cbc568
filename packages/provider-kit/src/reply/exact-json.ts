import type { Untyped } from '@reins/core';

// Signs of a number that a double may not hold. Every event is searched for them, and V8 finds a run that is written
// out ten times faster than one with a count.
const MANY_DIGITS = new RegExp('[\\d.]'.repeat(16));
const LARGE_EXPONENT = /\d[eE][+-]?\d\d\d[\d\s,}\]]/;

/** For each parsed object, the source text of the numbers in it that would not be written back the same. */
const sources = new WeakMap<object, Map<string, string>>();

// Node 22 has `rawJSON` and the reviver's context, which ES2024's types lack.
const { rawJSON } = JSON as Untyped;

function noteSource(this: object, key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source;
  if (typeof value === 'number' && source && source !== String(value)) {
    sources.set(this, (sources.get(this) ?? new Map()).set(key, source));
  }
  return value;
}

/** Parses what an endpoint sent, so that `exactJson` can write any part of it again. Text that is not JSON is kept. */
export function parseOrKeep(text: string): Untyped {
  try {
    return MANY_DIGITS.test(text) || LARGE_EXPONENT.test(text) ? JSON.parse(text, noteSource) : JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * The JSON text of an object from an event, with every number as the endpoint wrote it. Use it for a call's arguments:
 * `JSON.stringify` would turn an id such as 1234567890123456789 into another one.
 */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, function (key, child) {
    const source = sources.get(this)?.get(key);
    return source ? rawJSON(source) : child;
  });
}
