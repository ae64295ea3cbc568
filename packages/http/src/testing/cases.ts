import { setTimeout as sleep } from 'node:timers/promises';
import type { Awaitable } from '@reins/core';
import { type ContractCase, ensure } from '@reins/core/testing';

export interface KitOptions {
  /** How long to wait for something that must happen. Default 20,000. */
  timeoutMs?: number;
}

/** Each case gets a subject of its own from `open`. */
export function casesOf<Subject>(
  open: () => Awaitable<Subject>,
  checks: Record<string, (subject: Subject) => Promise<void>>,
): ContractCase[] {
  return Object.entries(checks).map(([name, check]) => ({ name, run: async () => check(await open()) }));
}

export async function eventually(holds: () => boolean, expectation: string, { timeoutMs = 20_000 }: KitOptions) {
  const deadline = Date.now() + timeoutMs;
  while (!holds() && Date.now() < deadline) await sleep(10);
  ensure(holds(), expectation);
}
