import type { Json, JsonObject } from './json.ts';
import type { AssistantMessage, ContentPart } from './messages.ts';
import type { CompactionResult } from './ports/compaction.ts';
import type { FinishReason } from './ports/llm-client.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import type { RunReason, RunStatus } from './result.ts';
import type { ReportedUsage, Usage } from './usage.ts';

/** `unknown` is for writes alone. `skipped` calls never started; an `interrupted` read was cut short. */
export type ToolOutcome = 'ok' | 'error' | 'denied' | 'skipped' | 'interrupted' | 'unknown';

/** What a model call is for: the conversation's next reply, a summary of it, or a tool's `extract`. */
export type ModelCallPurpose = 'reply' | 'summary' | 'extraction';

interface EventFields {
  turn_begin: { sessionId: string; input: ContentPart[]; resumed: boolean; context?: Json };
  turn_end: { status: RunStatus; reason: RunReason; output: string; error?: string; usage: Usage; durationMs: number };
  model_call_started: { provider: string; model: string; purpose: ModelCallPurpose; estimatedTokens: number };
  /** Whatever text and thinking this model call had streamed is void. */
  model_call_retried: { attempt: number; delayMs: number; code: string; message: string };
  model_call_completed: {
    model: string;
    purpose: ModelCallPurpose;
    message: AssistantMessage;
    finish: FinishReason;
    usage?: ReportedUsage;
    durationMs: number;
    firstTokenMs?: number;
  };
  model_call_failed: { model: string; code: string; message: string; durationMs: number };
  text_delta: { text: string };
  thinking_delta: { text: string };
  /** An `ask` is followed by an `allow` or a `deny` whose source is `approval`, once somebody has answered. */
  permission_decision: {
    callId: string;
    name: string;
    arguments: JsonObject;
    outcome: 'allow' | 'ask' | 'deny';
    source: string;
    rule?: string;
    reason: string;
    by?: string;
    /** The person asked for the same answer to later calls like this one. */
    remember?: boolean;
  };
  tool_start: { callId: string; name: string; arguments: JsonObject; sideEffect: boolean };
  tool_output: { callId: string; name: string; text: string };
  /** Every call gets one, also those that never started. `content` is what the model reads. */
  tool_complete: { callId: string; name: string; outcome: ToolOutcome; content: ContentPart[]; durationMs: number };
  subagent_start: { callId: string; name: string; task: string; background: boolean };
  subagent_end: { callId: string; name: string; status: RunStatus; reason: RunReason; usage: Usage };
  /** The turn reached `maxIterations`, and the transport let it go on. */
  iterations_extended: { iterations: number };
  compaction: CompactionResult;
  model_changed: { provider: string; model: string; previousModel: string };
  mode_changed: { mode: PermissionMode; previousMode?: PermissionMode };
  error: { code: string; message: string };
  notice: { message: string };
}

export type EventType = keyof EventFields;
export type EventBody = { [Type in EventType]: { type: Type } & EventFields[Type] }[EventType];

export interface EventStamp {
  /** Empty for an event between turns. */
  executionId: string;
  /** Monotonic milliseconds. */
  time: number;
  /** Set on a sub-agent's events: the call that spawned it. */
  parentCallId?: string;
}

export type AgentEvent = EventBody & EventStamp;
