import type { Json, Untyped } from './json.ts';
import type { InitialMessage } from './messages.ts';
import type { EventMetadata } from './metadata.ts';
import type { CompactionController } from './ports/compaction.ts';
import type { Command, Extension } from './ports/extension.ts';
import type { LlmClient } from './ports/llm-client.ts';
import type { Logger } from './ports/logger.ts';
import type { Authorize, PermissionEngine } from './ports/permission-engine.ts';
import type { SessionStore } from './ports/session-store.ts';
import type { Decision, Transport } from './ports/transport.ts';
import type { Schema } from './schema.ts';
import type { Tool } from './tool.ts';

export interface Limits {
  /** Model calls in one turn before the transport is asked what to do. Default 100. */
  maxIterations?: number;
  /** A deadline for each run. */
  timeoutMs?: number;
  /** How long a tool gets to stop after its signal. Default 5,000. */
  cleanupMs?: number;
  /** Input and output tokens over the whole session, children and summaries included. */
  maxSessionTokens?: number;
  /** How long an approval can be answered and used. By default it does not expire. */
  approvalTtlMs?: number;
  /** Kept free for the reply. Default: the smaller of the client's `maxTokens` and a quarter of the window. */
  reserveTokens?: number;
}

export interface AgentOptions<Context = Untyped> {
  llmClient: LlmClient;
  instructions?: string;
  tools?: readonly Tool<Untyped, Context>[];
  authorize?: Authorize<Context>;
  /** The folder that the agent works in, for those who need to know. Core never touches it. */
  root?: string;
  commands?: readonly Command[];
  permissionEngine?: PermissionEngine;
  transport?: Transport<Context>;
  extensions?: readonly Extension[];
  sessionStore?: SessionStore;
  sessionId?: string;
  /** Begins a new session. Ignored when the store already has this one. */
  initialMessages?: readonly InitialMessage[];
  logger?: Logger;
  /** Default 200,000. */
  maxContextTokens?: number;
  compactionController?: CompactionController;
  limits?: Limits;
}

export interface RunOptions<Output = string, Context = Untyped> {
  signal?: AbortSignal;
  onText?(delta: string): void;
  /** A retry has discarded the text of the current reply. */
  onTextReset?(): void;
  /** Gets metadata only. One that throws is dropped for this run. */
  observe?(event: EventMetadata): void;
  /** The answer is parsed as JSON and checked against this. */
  output?: Schema<Output>;
  /** JSON of the host's, such as who is asking. It is journalled, and never sent to the model. */
  context?: Context;
  /**
   * An id of the host's own, `[A-Za-z0-9_-]{1,128}`, which makes `run` safe to repeat: if the latest turn began under
   * this id, that turn is carried on, or its outcome returned, and the input is not taken again.
   */
  executionId?: string;
}

/** The turn keeps the context that it began with. */
export interface ResumeOptions<Output = string> extends Omit<RunOptions<Output, Json>, 'context'> {
  /** By call id. The first decision on a call stands. */
  decisions?: Readonly<Record<string, Decision>>;
}
