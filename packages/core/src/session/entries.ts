import type { NamedCall } from '../audit.ts';
import type { ToolOutcome } from '../events.ts';
import type { Json, JsonObject } from '../json.ts';
import type { Message, ToolMessage, UserMessage } from '../messages.ts';
import type { PermissionMode, ShadowVerdict } from '../ports/permission-engine.ts';
import type { DetailedDecision } from '../ports/transport.ts';
import type { ApprovalAnswer, Ending, PendingApproval, PendingQuestion } from '../result.ts';
import type { ReportedUsage, Usage } from '../usage.ts';

// Everything in this file is a stored format. A field that version 1 lacked is optional here, since its journals still
// open. A change of meaning needs a new version, and a reader for the old one: see versions.ts.

/** Why a write was let through, held or refused, and who had a say. */
export interface Grounds
  extends Pick<PendingApproval, 'reason' | 'rules' | 'needs' | 'answers' | 'preview' | 'originalArguments' | 'undoOf'> {
  /** When the call first reached the gate. */
  at: number;
  voidedAnswers?: ApprovalAnswer[];
  shadow?: ShadowVerdict[];
}

export interface Approval extends PendingApproval, Pick<Grounds, 'voidedAnswers' | 'shadow'> {
  kind?: undefined;
  scope?: string;
  sideEffect?: boolean;
  /** An approver's arguments as they were before validation. */
  input?: JsonObject;
  /** Identifies each ask that the approvers are shown. */
  asks?: string[];
  isOverdue?: boolean;
  /** The answer that ended the wait. The gate acts on it when it next reaches the call. */
  decision?: DetailedDecision;
}

export interface AskedQuestion extends PendingQuestion {
  kind: 'question';
  scope?: string;
  /** The answers to the call's earlier questions. The tool starts again on resume, and asks those again. */
  earlierAnswers: string[];
  answer?: string;
}

/** A call that waits for a person. It stays in the state, answered or not, until its call starts or ends. */
export type Wait = Approval | AskedQuestion;

/** A write that has started, and whose outcome is not on record. */
export interface Write {
  callId: string;
  name: string;
  /** As the gate saw them. */
  arguments: JsonObject;
  /** As they were before validation, if that changed them. */
  input?: JsonObject;
  /** As the model may read them, if it did not write them and the agent filters text. */
  quoted?: string;
  key: string;
  /** Set when the write is another attempt at an earlier, idempotent one: the id of that effect. */
  writeId?: string;
  context?: Json;
  scope?: string;
  /** The turn that it halts for as long as it is unknown. */
  turnId: string;
  /** What its approver edited or said, for the model, ahead of the result. */
  remark?: string;
  grounds?: Grounds;
  /** A substitute ran in place of the tool. */
  isDryRun?: boolean;
  /** Of the latest attempt. */
  owner: string;
  startedAt: number;
  /** Set once the model has been told that the outcome is unknown: why it is. */
  unknown?: string;
}

export interface TurnRecord {
  /** The execution that began it. */
  id: string;
  /** The executions that carried it on. */
  resumedBy?: string[];
  context?: Json;
  /** Where its request stands in `messages`. */
  request: number;
  /** The write that this call of the host's undoes. */
  undoOf?: string;
  /** The arguments of this call of the host's as the model may read them, if the agent filters text. */
  quoted?: string;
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
  /** The untrusted tools whose results it has seen. */
  untrusted?: readonly string[];
  /** The tools whose results it has seen with no word on trust: from version 1, or from `initialMessages`. */
  unmarked?: readonly string[];
  /** What the host's own call came to. */
  hostResult?: { callId: string; outcome: ToolOutcome; text: string };
}

export interface SessionState {
  main: Conversation;
  /** The other conversations, by scope: see scopes.ts. */
  children: Record<string, Conversation>;
  waits: readonly Wait[];
  writes: readonly Write[];
  /** Every execution that the session has seen. */
  executions: string[];
  usage: Usage;
  /** An estimate of what requests that were cut short have cost. */
  estimatedTokens: number;
  /** A provider finished a reply and did not say what it cost. */
  hasUnreportedUsage: boolean;
  /** Where the transcript begins. */
  clearedSeq: number;
  mode?: PermissionMode;
}

/** The state as a snapshot holds it. The first release kept less than this one needs. */
type StoredState = Omit<SessionState, 'waits' | 'executions'> & {
  approvals: readonly Wait[];
  executions?: string[];
};

/** What is known of how a call ended, beside the text that the model reads. */
export interface CallFacts {
  /** The untrusted tools that the text may have come from. */
  untrusted?: readonly string[];
  /** The tool's own result, where the message does not hold it whole. */
  result?: string;
  undo?: NamedCall;
  settledBy?: string;
  note?: string;
  /** The attempt whose success settled this one, which is no second effect. */
  sameAs?: string;
}

export interface CallFinished extends CallFacts {
  type: 'call_finished';
  message: ToolMessage;
  outcome: ToolOutcome;
  why?: string;
  /** The tool's own outcome, where an extension changed what the model is told. */
  actual?: ToolOutcome;
  /** Where no other entry has them as the gate saw them. */
  arguments?: JsonObject;
  /** For a write that the gate refused. */
  grounds?: Grounds;
}

interface WriteSettled extends CallFacts {
  type: 'write_settled';
  callId: string;
  applied: boolean;
  message: UserMessage;
  /** Set when the tool's late result corrects a finding that had already closed the write. */
  write?: Write;
}

/** An entry with a `scope` belongs to that conversation. */
export type EntryBody = { scope?: string } & (
  | {
      type: 'turn_started';
      executionId: string;
      context?: Json;
      message: UserMessage;
      untrusted?: readonly string[];
      undoOf?: string;
      quoted?: string;
    }
  | { type: 'turn_resumed'; executionId: string }
  | { type: 'turn_ended'; ending: Ending; output: string }
  | { type: 'message'; message: Message; baseline?: Baseline; untrusted?: readonly string[] }
  | {
      type: 'usage';
      model: string;
      usage?: ReportedUsage;
      /** The tokens of a request that was cut short. */
      estimate?: number;
      /** It is missing where the cost is unknown. */
      costUsd?: number;
      /** For a whole reply whose provider reported no usage. Only a host's own meter uses it. */
      guess?: { tokens: number; costUsd?: number };
    }
  | { type: 'approval_requested'; approval: Approval }
  /** A yes that leaves needs open. */
  | { type: 'approval_answered'; callId: string; decision: DetailedDecision }
  /** `unanswered` marks a refusal that no person gave. */
  | { type: 'approval_decided'; callId: string; decision: DetailedDecision; unanswered?: true }
  | { type: 'approval_overdue'; callId: string }
  | { type: 'question_asked'; question: AskedQuestion }
  | { type: 'question_answered'; callId: string; answer: string }
  | { type: 'write_started'; write: Write }
  | CallFinished
  | WriteSettled
  | { type: 'untrusted_seen'; untrusted: readonly string[] }
  | { type: 'mode_changed'; mode: PermissionMode }
  | { type: 'extension_state'; name: string; value: Json }
  | { type: 'results_clipped'; callIds: string[]; limit: number }
  | { type: 'compacted'; message: UserMessage; keep: number[]; filesRead: string[] }
  | { type: 'cleared'; message?: UserMessage; usage?: Usage; untrusted?: readonly string[] }
  | { type: 'child_closed' }
  /** `isComplete` stands outside the state, because the first release copies what it finds there without updating it. */
  | { type: 'snapshot'; state: StoredState; isComplete?: true }
);

export type Entry = EntryBody & { v: number; seq: number; time: number };
