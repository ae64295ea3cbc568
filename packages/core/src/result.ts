import type { ModelErrorCode } from './errors.ts';
import type { JsonObject, Untyped } from './json.ts';
import type { Usage } from './usage.ts';

export type RunStatus = 'completed' | 'suspended' | 'cancelled' | 'interrupted' | 'failed';

/** An extension that ends a turn supplies a code of its own, so the list is open. */
export type RunReason =
  | 'completed'
  | 'approval_pending'
  | 'user_cancelled'
  | 'deadline_exceeded'
  | 'max_iterations'
  | 'doom_loop'
  | 'write_result_unknown'
  | 'token_budget_exceeded'
  | 'length_truncated'
  | 'session_conflict'
  | 'cleanup_pending'
  | 'nothing_to_resume'
  | 'no_output'
  | 'invalid_output'
  | 'store_failed'
  | 'internal_error'
  | ModelErrorCode
  | (string & {});

export interface CallRecord {
  callId: string;
  name: string;
  arguments: JsonObject;
  reason: string;
}

export interface PendingApproval<Context = Untyped> extends CallRecord {
  context: Context;
  /** Epoch milliseconds. */
  requestedAt: number;
  expiresAt: number | null;
}

export interface Pending<Context = Untyped> {
  approvals: PendingApproval<Context>[];
  writes: CallRecord[];
}

/** How a turn ended. */
export interface Ending {
  status: RunStatus;
  reason: RunReason;
  /** Names the cause and the cure. */
  error?: string;
}

interface RunReport<Context> extends Ending {
  executionId: string;
  /** Like `usage`, these two count children and summaries. */
  modelCalls: number;
  toolCalls: number;
  /** This run's, with its children and summaries. */
  usage: Usage;
  /** False while a tool that ignored its signal still runs. No new turn starts until it settles. */
  cleanupComplete: boolean;
  pendingWrites: CallRecord[];
  pendingApprovals: PendingApproval<Context>[];
  denials: CallRecord[];
}

/** When the run did not complete, `output` is the text that had arrived by then. */
export type RunResult<Output = string, Context = Untyped> = RunReport<Context> &
  ({ status: 'completed'; output: Output } | { status: Exclude<RunStatus, 'completed'>; output: string });
