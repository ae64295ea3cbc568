import type { ModelErrorCode } from './errors.ts';
import type { JsonObject, Untyped } from './json.ts';
import type { Need } from './ports/permission-engine.ts';
import type { CallPreview, Question } from './ports/transport.ts';
import type { Usage } from './usage.ts';

/** How a run ended, in one word. A `suspended` run waits for a person, and `resume()` carries it on. */
export type RunStatus = 'completed' | 'suspended' | 'cancelled' | 'interrupted' | 'failed';

/** Why a run ended. An extension that ends a turn supplies a code of its own, so the list is open. */
export type RunReason =
  | 'completed'
  | 'approval_pending'
  | 'question_pending'
  | 'user_cancelled'
  | 'deadline_exceeded'
  | 'max_iterations'
  | 'doom_loop'
  | 'write_result_unknown'
  | 'token_budget_exceeded'
  | 'cost_budget_exceeded'
  | 'length_truncated'
  | 'session_conflict'
  | 'cleanup_pending'
  | 'nothing_to_resume'
  | 'superseded'
  | 'input_refused'
  | 'call_denied'
  | 'tool_failed'
  | 'nothing_to_undo'
  | 'already_undone'
  | 'unknown_finish'
  | 'too_many_calls'
  | 'no_output'
  | 'invalid_output'
  | 'store_failed'
  | 'internal_error'
  | ModelErrorCode
  | (string & {});

/** A call that was refused, waits for a person, or has an unknown outcome. */
export interface CallRecord {
  /** The call's id, which is unique across sessions. */
  callId: string;
  /** The tool's name. */
  name: string;
  /** The arguments as the gate saw them. */
  arguments: JsonObject;
  /** Why the call was refused, waits or is unknown, in words for a person. */
  reason: string;
}

/** One person's recorded answer to an approval. */
export interface ApprovalAnswer {
  /** Who answered, if the host said. */
  by?: string;
  /** The roles that this person had when they answered. */
  roles: string[];
  /** Whether the answer was a yes. */
  approve: boolean;
  /** What the person wrote beside the answer. */
  note?: string;
  /** When it was recorded, in epoch milliseconds. */
  at: number;
}

/** What approvals and questions have in common. */
interface Waiting<Context> {
  /** The `context` of the run that made the call. */
  context: Context;
  /** When the wait began, in epoch milliseconds. */
  requestedAt: number;
  /** When it can no longer be answered, in epoch milliseconds. `null` is never. */
  expiresAt: number | null;
}

/** A call that waits for approval, as a store or a host may hold it. Reins itself gives an `OpenApproval`. */
export interface PendingApproval<Context = Untyped> extends CallRecord, Waiting<Context> {
  /** The names of the rules that ask for the approval. */
  rules?: string[];
  /** Who must say yes. With no needs, any one yes is enough. */
  needs?: Need[];
  /** The answers so far, oldest first. */
  answers?: ApprovalAnswer[];
  /** What the tool says that the call would do. */
  preview?: CallPreview;
  /** Whether the requester and the `editors` are barred from approving. */
  notRequester?: boolean;
  /** The arguments that an approver may change without becoming a requester. */
  editable?: string[];
  /** The people who changed other arguments than those, and so count as requesters. */
  editors?: string[];
  /** When the approval becomes overdue, in epoch milliseconds. */
  overdueAt?: number;
  /** How often the call has been edited or asked for again. An answer can name the revision that it is for. */
  revision?: number;
  /** The start of what the requester wrote in this turn. */
  request?: string;
  /** The arguments before the first edit. */
  originalArguments?: JsonObject;
  /** The id of the write that this call would undo. */
  undoOf?: string;
}

/** A call that waits for approval, with its rules, needs and answers. */
export type OpenApproval<Context = Untyped> = PendingApproval<Context> &
  Required<Pick<PendingApproval, 'rules' | 'needs' | 'answers'>>;

/** A question that a tool has asked, and that nobody has answered yet. */
export interface PendingQuestion<Context = Untyped> extends Waiting<Context> {
  /** The id of the call that asks. It is the key for `resume({ answers })`. */
  callId: string;
  /** The tool's name. */
  name: string;
  /** What is asked. */
  question: Question;
}

/** A write that has started, and whose outcome is not known. */
export interface PendingWrite<Context = Untyped> extends CallRecord {
  /** The idempotency key that the tool was given. Look for it in the system that the write went to. */
  key?: string;
  /** When its latest attempt started, in epoch milliseconds. */
  startedAt?: number;
  /** The `context` of the run that made the call. */
  context?: Context;
  /** Whose approval the write needed. */
  needs?: Need[];
  /** The answers that let it through. */
  answers?: ApprovalAnswer[];
}

/** Everything in a session that waits for a person. */
export interface Pending<Context = Untyped> {
  /** The calls that wait for approval. */
  approvals: PendingApproval<Context>[];
  /** The writes whose outcome is unknown. */
  writes: PendingWrite<Context>[];
  /** The questions that wait for an answer. */
  questions?: PendingQuestion<Context>[];
}

/** A `Pending` as Reins gives it, with every list present. */
export interface SessionPending<Context = Untyped> extends Required<Pending<Context>> {
  /** The calls that wait for approval. */
  approvals: OpenApproval<Context>[];
}

/** How a turn ended. */
export interface Ending {
  /** How it ended, in one word. */
  status: RunStatus;
  /** Why it ended, as a stable code. */
  reason: RunReason;
  /** A sentence that names the cause and the cure, unless the run completed or waits. */
  error?: string;
}

interface RunReport<Context> extends Ending {
  /** The run's id: the one that the host gave, or a new one. */
  executionId: string;
  /** How many model calls the run made, those of sub-agents and summaries included. */
  modelCalls: number;
  /** How many tool calls the run started, those of sub-agents included. */
  toolCalls: number;
  /** The tokens that this run used, with its sub-agents and summaries. */
  usage: Usage;
  /** Whether every tool has stopped. While one that ignored its signal still runs, no new turn starts. */
  cleanupComplete: boolean;
  /** The session's writes whose outcome is unknown. */
  pendingWrites: PendingWrite<Context>[];
  /** The session's calls that wait for approval. */
  pendingApprovals: PendingApproval<Context>[];
  /** The session's questions that wait for an answer. It is left out when there are none. */
  pendingQuestions?: PendingQuestion<Context>[];
  /** The calls that were refused in this run. */
  denials: CallRecord[];
  /** The untrusted tools whose results the conversation has seen. It is left out when there are none. */
  untrusted?: readonly string[];
}

/** The outcome of a run. When the run did not complete, `output` is the text that had arrived by then. */
export type RunResult<Output = string, Context = Untyped> = RunReport<Context> &
  ({ status: 'completed'; output: Output } | { status: Exclude<RunStatus, 'completed'>; output: string });
