const LONGEST_WAIT_MS = 60_000;

function requestedWait(headers: Headers | undefined): number {
  const exact = headers?.get('retry-after-ms');
  if (exact) return Number(exact);
  const after = headers?.get('retry-after');
  if (!after) return Number.NaN;
  return Number.isNaN(Number(after)) ? Math.max(0, Date.parse(after) - Date.now()) : Number(after) * 1000;
}

/** The wait after a failed attempt, counted from 1: what the endpoint asked for, or else a doubling one. */
export function retryDelay(attempt: number, firstDelayMs: number, headers: Headers | undefined): number {
  const requested = requestedWait(headers);
  const jitter = 1 + Math.random() / 4;
  return Math.round(Math.min(LONGEST_WAIT_MS, requested >= 0 ? requested : firstDelayMs * 2 ** (attempt - 1) * jitter));
}

/** Rejects with the signal's own reason. */
export async function wait(ms: number, signal: AbortSignal): Promise<void> {
  const { setTimeout } = process.getBuiltinModule('node:timers/promises');
  await setTimeout(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}
