import type { ToolOutcome } from './events.ts';
import type { Json, JsonObject } from './json.ts';
import type { Need, ShadowVerdict } from './ports/permission-engine.ts';
import type { ApprovalAnswer, OpenApproval, PendingQuestion, PendingWrite } from './result.ts';
import type { ReportedUsage } from './usage.ts';

/** A tool's name with arguments for it. */
export interface NamedCall {
  /** The tool's name. */
  name: string;
  /** The call's arguments. */
  arguments: JsonObject;
}

/** The account of one write that was attempted: who asked, what let it through or stopped it, and what came of it. */
export interface AuditRecord extends NamedCall {
  /** The call's id. */
  id: string;
  /** When the call reached the gate, in epoch milliseconds. */
  at: number;
  /** The session's id. */
  sessionId: string;
  /** The `user` in the run's `context`, if it had one. */
  requestedBy?: string;
  /** The names of the rules behind the verdict. For an approved write, these are the rules that asked. */
  rules: string[];
  /** The verdict's reason. It is empty where an older journal did not record one. */
  reason: string;
  /** The answers that stand, oldest first. */
  answers: ApprovalAnswer[];
  /** What came of the write, or `waiting` while it waits for approval. A write that still runs is `unknown`. */
  outcome: ToolOutcome | 'waiting';
  /** Who said what became of the write, after its outcome was unknown. */
  settledBy?: string;
  /** What that person wrote. */
  note?: string;
  /** The id of the write that this one undoes. */
  undoOf?: string;
  /** The call that would undo this write. */
  undo?: NamedCall;
  /** Whose approval the write needed. */
  needs?: Need[];
  /** The arguments before an approver first edited them. */
  originalArguments?: JsonObject;
  /** The answers that an edit or a new rule made void. */
  voidedAnswers?: ApprovalAnswer[];
  /** What the rules that are only being tried would have decided. */
  shadow?: ShadowVerdict[];
}

/** An `Activity` before it has its place in the journal. */
export type ActivityBody =
  | { type: 'usage'; model: string; usage?: ReportedUsage; estimate?: number; costUsd: number | null }
  | { type: 'approval.requested' | 'approval.overdue' | 'approval.expired'; approval: OpenApproval }
  | { type: 'approval.answered'; approval: OpenApproval; answer: ApprovalAnswer }
  | { type: 'question.asked'; question: PendingQuestion }
  | { type: 'write.unknown'; write: PendingWrite }
  | { type: 'audit'; record: AuditRecord };

/**
 * One fact from a journal, complete in itself, for hosts that keep usage, an audit trail or notifications.
 * An `audit` fact holds the whole record each time that it changes.
 */
export type Activity = ActivityBody & {
  /** The number of the journal entry that it comes from. Several facts can share one. */
  seq: number;
  /** When that entry was written, in epoch milliseconds. */
  at: number;
};

/** A successful call that the session made earlier. */
export interface EarlierCall {
  /** The call's id. */
  callId: string;
  /** The arguments that it ran with. */
  args: JsonObject;
  /** What it returned: parsed where that is JSON, and otherwise the text. */
  result: Json;
  /** Whether the result holds outsiders' words. */
  untrusted: boolean;
  /** When it ended, in epoch milliseconds. */
  at: number;
  /** The journal entry that recorded its outcome, which orders the calls of different tools. */
  seq: number;
}

/** A call as it stands in a stored session, for trying rules on it afterwards. */
export interface StoredCall extends NamedCall {
  /** The call's id. */
  callId: string;
  /** The `context` of its turn. */
  context?: Json;
  /** When it was made, in epoch milliseconds. */
  at: number;
  /** What came of it, or `waiting` if it has not ended. */
  outcome: ToolOutcome | 'waiting';
  /** What it returned, if it succeeded: parsed where that is JSON, and otherwise the text. */
  result?: Json;
  /** Whether that result holds outsiders' words. */
  resultUntrusted: boolean;
  /** The untrusted tools whose results its conversation had seen when it reached the gate. */
  untrusted: readonly string[];
  /** Whether the journal shows that it is a write. */
  sideEffect?: boolean;
  /** For another attempt at an idempotent write: the id of the first one. */
  writeId?: string;
  /** Whether it never reached the rules, because its tool is unknown or its arguments do not fit. */
  invalid?: boolean;
  /** The id of the write that it undoes. */
  undoOf?: string;
  /** The journal entry at which the gate judged it. Calls with a lower `endedSeq` came earlier. */
  seq: number;
  /** The journal entry that recorded its outcome. */
  endedSeq?: number;
  /** The journal entry of the last `clear()` before it, or 0. */
  clearedSeq: number;
}
