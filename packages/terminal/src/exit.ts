import { constants } from 'node:os';
import type { RunResult } from '@reins/core';

/** The exit codes of a headless run, or of a session whose input is a pipe. */
export const EXIT = {
  /** The model answered. */
  answered: 0,
  /** The run failed, or was stopped. */
  failed: 1,
  /** The arguments or the configuration are wrong. */
  usage: 2,
  /** A permission was needed or denied. */
  permission: 3,
  /** A limit was reached. */
  limit: 4,
  /** The outcome of a write is unknown. */
  unknownWrite: 5,
} as const;

const LIMITS = new Set([
  'deadline_exceeded',
  'max_iterations',
  'doom_loop',
  'token_budget_exceeded',
  'cost_budget_exceeded',
  'length_truncated',
  'context_window_exceeded',
]);

/** An unknown write outranks a signal, since it is the one outcome that a script must not simply retry. */
export function exitCodeOf(result: RunResult, signalCode?: number): number {
  if (result.pendingWrites.length) return EXIT.unknownWrite;
  if (signalCode) return signalCode;
  if (LIMITS.has(result.reason)) return EXIT.limit;
  if (result.status === 'suspended' || result.reason === 'call_denied') return EXIT.permission;
  if (result.status !== 'completed') return EXIT.failed;
  return result.denials.length ? EXIT.permission : EXIT.answered;
}

/** Works out one exit code for a session of many runs, whose lines came down a pipe. */
export class ScriptExit {
  #code: number = EXIT.answered;
  #hasSkipped = false;

  /** The first run that did not complete decides. Unknown writes count at the end, since a later line may settle them. */
  noteRun(result: RunResult): void {
    const code = exitCodeOf({ ...result, pendingWrites: [] });
    if (this.#code === EXIT.answered || (this.#code === EXIT.permission && code !== EXIT.answered)) this.#code = code;
  }

  noteSkippedLine(): void {
    this.#hasSkipped = true;
  }

  code(hasUnknownWrite: boolean, signalCode?: number): number {
    if (hasUnknownWrite) return EXIT.unknownWrite;
    return signalCode || this.#code || (this.#hasSkipped ? EXIT.failed : EXIT.answered);
  }
}

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Listens for SIGINT, SIGTERM and SIGHUP, until the returned function is called. `code` is the exit code that shells
 * expect for the signal.
 */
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
