import type { ToolOutcome } from '../events.ts';
import type { Json, JsonObject } from '../json.ts';
import type { Message, ToolMessage, UserMessage } from '../messages.ts';
import type { DetailedDecision } from '../ports/transport.ts';
import type { Ending, PendingApproval } from '../result.ts';
import type { ReportedUsage, Usage } from '../usage.ts';

// Everything in this file is a stored format. A change of meaning needs a new version, and a reader for the old one.
export const ENTRY_VERSION = 1;

export interface Approval extends PendingApproval {
  scope?: string;
  decision?: DetailedDecision;
}

/** A write that has started, and whose outcome is not on record. */
export interface Write {
  callId: string;
  name: string;
  /** As the gate saw them. */
  arguments: JsonObject;
  /** As they were before validation, if that changed them. */
  input?: JsonObject;
  key: string;
  context?: Json;
  scope?: string;
  /** The turn that it halts for as long as it is unknown. */
  turnId: string;
  /** What its approver edited or said, for the model, ahead of the result. */
  remark?: string;
  /** Of the latest attempt. */
  owner: string;
  startedAt: number;
  /** Set once the model has been told that the outcome is unknown: why it is. */
  unknown?: string;
}

export interface TurnRecord {
  /** The execution that began it. */
  id: string;
  context?: Json;
  /** Where its request stands in `messages`. */
  request: number;
  ending?: Ending;
  output?: string;
}

/** The prompt size that a provider reported, and how many messages that prompt held. */
interface Baseline {
  origin: string;
  tokens: number;
  messages: number;
}

export interface Conversation {
  messages: Message[];
  extensions: Record<string, Json>;
  turn?: TurnRecord;
  baseline?: Baseline;
  filesRead?: string[];
}

export interface SessionState {
  main: Conversation;
  /** Sub-agents' conversations, by scope. A scope begins with that of its parent. */
  children: Record<string, Conversation>;
  approvals: readonly Approval[];
  writes: readonly Write[];
  usage: Usage;
  /** An estimate of what requests that were cut short have cost. */
  estimatedTokens: number;
  /** A provider finished a reply and did not say what it cost. */
  hasUnreportedUsage: boolean;
  /** Where the transcript begins. */
  clearedSeq: number;
}

/** An entry with a `scope` belongs to that sub-agent's conversation. */
export type EntryBody = { scope?: string } & (
  | { type: 'turn_started'; executionId: string; context?: Json; message: UserMessage }
  | { type: 'turn_resumed'; executionId: string }
  | { type: 'turn_ended'; ending: Ending; output: string }
  | { type: 'message'; message: Message; baseline?: Baseline }
  | { type: 'usage'; model: string; usage?: ReportedUsage; estimate?: number }
  | { type: 'approval_requested'; approval: Approval }
  | { type: 'approval_decided'; callId: string; decision: DetailedDecision }
  | { type: 'write_started'; write: Write }
  | { type: 'call_finished'; message: ToolMessage; outcome: ToolOutcome; why?: string }
  | { type: 'write_settled'; callId: string; applied: boolean; message: UserMessage }
  | { type: 'extension_state'; name: string; value: Json }
  | { type: 'results_clipped'; callIds: string[]; limit: number }
  | { type: 'compacted'; message: UserMessage; keep: number[]; filesRead: string[] }
  | { type: 'cleared'; message?: UserMessage; usage?: Usage }
  | { type: 'child_closed' }
  | { type: 'snapshot'; state: SessionState }
);

export type Entry = EntryBody & { v: number; seq: number; time: number };
