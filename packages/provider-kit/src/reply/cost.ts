import type { Untyped } from '@reins/core';

const TICKS_PER_DOLLAR = 1e10;

/** The cost that a reply's `usage` object states, ready to spread into a `ReportedUsage`. Empty if it states none. */
export function reportedCost(usage: Untyped): { costUsd?: number } {
  // OpenRouter gives a number, Perplexity an object, and xAI counts in ticks.
  const ticks = usage.cost_in_usd_ticks;
  const charged = usage.cost?.total_cost ?? usage.cost ?? (typeof ticks === 'number' && ticks / TICKS_PER_DOLLAR);
  // With the user's own upstream key, OpenRouter's `cost` is only its fee.
  const upstream = usage.is_byok ? usage.cost_details?.upstream_inference_cost : 0;
  const isKnown = [charged, upstream].every((amount) => Number.isFinite(amount) && amount >= 0);
  return isKnown ? { costUsd: charged + upstream } : {};
}
