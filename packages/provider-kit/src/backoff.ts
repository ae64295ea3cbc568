import type { EndpointFault } from './faults.ts';

const LONGEST_WAIT_MS = 60_000;
const WAIT_IN_WORDS =
  /(?:try again|retry) (?:in|after) (?:(\d+) ?m(?:in(?:ute)?s?)?(?![a-z]) ?)?(?:([\d.]+) ?(ms|milli|s))?/i;

function waitInHeaders(headers: Headers | undefined): number {
  const exact = headers?.get('retry-after-ms');
  if (exact) return Number(exact);
  const after = headers?.get('retry-after');
  if (!after) return Number.NaN;
  return Number.isNaN(Number(after)) ? Math.max(0, Date.parse(after) - Date.now()) : Number(after) * 1000;
}

/**
 * Google names the wait as `retryDelay`, which a gateway may pass on as text. OpenAI and Azure name it in words, such
 * as "try again in 1m2.5s" and "retry after 9 seconds".
 */
function waitInBody({ body, message }: EndpointFault): number {
  const delay = /retryDelay\W{1,8}([\d.]+)s/.exec(JSON.stringify(body) ?? '')?.[1];
  if (delay) return Number(delay) * 1000;
  const [found, minutes = 0, amount = 0, unit = 's'] = WAIT_IN_WORDS.exec(message) ?? [];
  if (!found || !(minutes || amount)) return Number.NaN;
  return Number(minutes) * 60_000 + Number(amount) * (unit.toLowerCase().startsWith('m') ? 1 : 1000);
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
