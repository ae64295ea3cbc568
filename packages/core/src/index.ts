export { Agent, type AgentCommand } from './agent.ts';
export { checkOptionNames } from './check-options.ts';
export {
  ConfigError,
  errorMessage,
  ModelError,
  type ModelErrorCode,
  type ModelErrorOptions,
  ReinsError,
  ToolError,
} from './errors.ts';
export type { AgentEvent, EventType, ToolOutcome } from './events.ts';
export { type Awaitable, isRecord, type Json, type JsonObject, type Untyped } from './json.ts';
export {
  type AssistantMessage,
  type AssistantPart,
  type ContentPart,
  type ImagePart,
  type InitialMessage,
  type Input,
  type Message,
  type ReasoningPart,
  type TextPart,
  type ToolCallPart,
  type ToolMessage,
  textOf,
  type UserMessage,
} from './messages.ts';
export { type EventMetadata, toMetadata } from './metadata.ts';
export type { AgentOptions, Limits, ResumeOptions, RunOptions } from './options.ts';
export type {
  CompactionController,
  CompactionPlan,
  CompactionResult,
  CompactionVerdict,
  ContextBreakdown,
} from './ports/compaction.ts';
export type {
  BackgroundOptions,
  Command,
  Extension,
  ExtensionSession,
  ModelCallInfo,
  ToolResult,
  TurnInfo,
} from './ports/extension.ts';
export type {
  FinishReason,
  LlmClient,
  LlmReply,
  LlmRequest,
  ReplyPart,
  ReplyToolCall,
  RetryNotice,
  ToolSpec,
} from './ports/llm-client.ts';
export { type LogFields, type Logger, silentLogger } from './ports/logger.ts';
export type {
  Authorize,
  CallScope,
  GatedCall,
  PermissionDecision,
  PermissionEngine,
  PermissionMode,
  PermissionQuery,
} from './ports/permission-engine.ts';
export {
  type JournalBatch,
  type JournalEntry,
  pendingOf,
  type SessionIndex,
  type SessionInfo,
  type SessionLease,
  type SessionQuery,
  type SessionStore,
} from './ports/session-store.ts';
export {
  type CallPreview,
  type ConfirmRequest,
  type Decision,
  type DetailedDecision,
  defaultTransport,
  type IterationAction,
  type Question,
  type Transport,
} from './ports/transport.ts';
export { redact } from './redact.ts';
export type { CallRecord, Pending, PendingApproval, RunReason, RunResult, RunStatus } from './result.ts';
export type { RunStream } from './run-stream.ts';
export type { Schema } from './schema.ts';
export type { HistoryPage } from './session/history.ts';
export { inMemorySessionStore } from './session/memory-store.ts';
export { clipText, headOf, tailOf } from './text.ts';
export {
  type ReconcileContext,
  type Reconciliation,
  type SpawnOptions,
  type Tool,
  type ToolContext,
  tool,
  toolContent,
} from './tool.ts';
export type { ReportedUsage, TokenCounts, Usage } from './usage.ts';
