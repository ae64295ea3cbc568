import { constants } from 'node:os';
import type { RunResult } from '@reins/core';

export const EXIT = { answered: 0, failed: 1, usage: 2, permission: 3, limit: 4, unknownWrite: 5 } as const;

const LIMITS = new Set([
  'deadline_exceeded',
  'max_iterations',
  'doom_loop',
  'token_budget_exceeded',
  'length_truncated',
  'context_window_exceeded',
]);

/** An unknown write outranks a signal, since it is the one outcome that a script must not simply retry. */
export function exitCodeOf(result: RunResult, signalCode?: number): number {
  if (result.pendingWrites.length) return EXIT.unknownWrite;
  if (signalCode) return signalCode;
  if (LIMITS.has(result.reason)) return EXIT.limit;
  if (result.status === 'suspended') return EXIT.permission;
  if (result.status !== 'completed') return EXIT.failed;
  return result.denials.length ? EXIT.permission : EXIT.answered;
}

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Listens until the returned function is called. `code` is the exit code that shells expect for the signal. */
export function onEndingSignal(listener: (code: number, signal: NodeJS.Signals) => void): () => void {
  const handle = (signal: NodeJS.Signals) => listener(128 + constants.signals[signal], signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, handle);
  // Signal handlers do not keep Node running, and neither does a tool that waits only to be cancelled.
  const keepAlive = setInterval(() => {}, 60_000);
  return () => {
    clearInterval(keepAlive);
    for (const signal of ENDING_SIGNALS) process.off(signal, handle);
  };
}
