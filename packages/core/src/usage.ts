export interface TokenCounts {
  /** Includes the tokens read from and written to a cache. */
  inputTokens: number;
  /** Includes reasoning tokens. */
  outputTokens: number;
  reasoningTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export interface Usage extends TokenCounts {
  byModel: Record<string, TokenCounts>;
  /** False where a provider did not say: the counts are then a lower bound. */
  complete: boolean;
}

export type ReportedUsage = Pick<TokenCounts, 'inputTokens' | 'outputTokens'> & Partial<TokenCounts>;

const NO_TOKENS: TokenCounts = {
  inputTokens: 0,
  outputTokens: 0,
  reasoningTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
};

export const NO_USAGE: Usage = Object.freeze({ ...NO_TOKENS, byModel: Object.freeze({}), complete: true });

function sum(total: TokenCounts, more: ReportedUsage): TokenCounts {
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    reasoningTokens: total.reasoningTokens + (more.reasoningTokens ?? 0),
    cacheReadTokens: total.cacheReadTokens + (more.cacheReadTokens ?? 0),
    cacheWriteTokens: total.cacheWriteTokens + (more.cacheWriteTokens ?? 0),
  };
}

export function addUsage(usage: Usage, model: string, reported: ReportedUsage | undefined): Usage {
  if (!reported) return { ...usage, complete: false };
  const known = Object.hasOwn(usage.byModel, model) ? usage.byModel[model] : undefined;
  const byModel = { ...usage.byModel, [model]: sum(known ?? NO_TOKENS, reported) };
  return { ...sum(usage, reported), byModel, complete: usage.complete };
}

export function mergeUsage(usage: Usage, other: Usage): Usage {
  const merged = Object.entries(other.byModel).reduce((all, [model, counts]) => addUsage(all, model, counts), usage);
  return { ...merged, complete: usage.complete && other.complete };
}

/** What must be added to `counted` for it to be no less than `usage`. */
export function usageBeyond(usage: Usage, counted: Usage): Usage {
  let beyond: Usage = { ...NO_USAGE, complete: usage.complete };
  for (const [model, counts] of Object.entries(usage.byModel)) {
    const missing = { ...NO_TOKENS };
    for (const field of Object.keys(missing) as (keyof TokenCounts)[]) {
      missing[field] = Math.max(0, counts[field] - (counted.byModel[model]?.[field] ?? 0));
    }
    beyond = addUsage(beyond, model, missing);
  }
  return beyond;
}
