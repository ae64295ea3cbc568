import type { Awaitable } from '../json.ts';

export type CompactionKind = 'microcompact' | 'full' | 'minimal_history';

export type CompactionReason =
  'microcompact_threshold' | 'compression_threshold' | 'api_overflow' | 'api_overflow_after_compression' | 'manual_cli';

/** What is about to happen, in counts. It never holds the conversation's text. */
export interface CompactionPlan {
  trigger: 'manual' | 'auto';
  kind: CompactionKind;
  reason: CompactionReason;
  preTokens: number;
  messagesToSummarize: number;
  messagesToKeep: number;
  recentlyReadFiles: string[];
  summaryInputBudget: number;
  maxSummaryTokens: number;
  canProvideSummary: boolean;
  toolResultsToClip: number;
}

export interface CompactionVerdict {
  action: 'allow' | 'cancel' | 'provide_summary';
  summary?: string;
  reason?: string;
}

/** A throw, a bad reply, or an empty or oversized summary means `allow`. */
export type CompactionController = (plan: CompactionPlan) => Awaitable<CompactionVerdict | undefined>;

export interface CompactionResult {
  /** Only `success` alters the conversation. */
  status: 'success' | 'cancelled' | 'failed' | 'skipped';
  kind: CompactionKind;
  reason: CompactionReason;
  tokensBefore: number;
  tokensAfter: number;
  /** Why it did not succeed. */
  detail?: string;
}

/** The size of the next request, in tokens. */
export interface ContextBreakdown {
  window: number;
  /** Kept free for the reply. */
  reserve: number;
  instructions: number;
  tools: number;
  messages: number;
  /** The three estimates above, corrected by what the provider last reported. */
  total: number;
}
