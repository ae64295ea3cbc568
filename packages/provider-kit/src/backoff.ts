import { type EndpointFault, errorIn } from './faults.ts';

const LONGEST_WAIT_MS = 60_000;

function waitInHeaders(headers: Headers | undefined): number {
  const exact = headers?.get('retry-after-ms');
  if (exact) return Number(exact);
  const after = headers?.get('retry-after');
  if (!after) return Number.NaN;
  return Number.isNaN(Number(after)) ? Math.max(0, Date.parse(after) - Date.now()) : Number(after) * 1000;
}

/** Google names the wait among an error's details. Inside a stream, which has no headers, OpenAI names it in words. */
function waitInBody({ body, message }: EndpointFault): number {
  const details = errorIn(body)?.details;
  const detail = Array.isArray(details) ? details.find((item) => item?.retryDelay)?.retryDelay : undefined;
  const [, amount, unit] =
    /(?:try again|retry) in ([\d.]+) ?(ms|s)/i.exec(detail ? `retry in ${detail}` : message) ?? [];
  return Number(amount) * (unit === 'ms' ? 1 : 1000);
}

/** The wait after a failed attempt, counted from 1: what the endpoint asked for, or else a doubling one. */
export function retryDelay(attempt: number, firstDelayMs: number, fault: EndpointFault): number {
  const inHeaders = waitInHeaders(fault.facts.headers);
  const requested = inHeaders >= 0 ? inHeaders : waitInBody(fault);
  const jitter = 1 + Math.random() / 4;
  return Math.round(Math.min(LONGEST_WAIT_MS, requested >= 0 ? requested : firstDelayMs * 2 ** (attempt - 1) * jitter));
}

/** Rejects with the signal's own reason. */
export async function wait(ms: number, signal: AbortSignal): Promise<void> {
  const { setTimeout } = process.getBuiltinModule('node:timers/promises');
  await setTimeout(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}
