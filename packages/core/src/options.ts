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

/** Bounds on the time, model calls, tokens and money that an agent may use. */
export interface Limits {
  /** The model calls in one turn before the transport is asked what to do. The default is 100. */
  maxIterations?: number;
  /** The milliseconds that each run may take. By default there is no deadline. */
  timeoutMs?: number;
  /** The milliseconds that a tool gets to stop after its signal. The default is 5,000. */
  cleanupMs?: number;
  /** The input and output tokens that the whole session may use, sub-agents and summaries included. */
  maxSessionTokens?: number;
  /** The dollars that the whole session may cost. The model needs a price. */
  maxSessionCostUsd?: number;
  /** The milliseconds for which an approval or a deferred question can be answered. By default they do not expire. */
  approvalTtlMs?: number;
  /** The tokens kept free for the reply. The default is the client's `maxTokens`, or a quarter of the window if less. */
  reserveTokens?: number;
}

/** The parts that an `Agent` is made of. Only `llmClient` is required. */
export interface AgentOptions<Context = Untyped> {
  /** The model. */
  llmClient: LlmClient;
  /** The start of the system prompt. */
  instructions?: string;
  /** The host's tools. One of these replaces an extension's tool of the same name. */
  tools?: readonly Tool<Untyped, Context>[];
  /** The host's own check on every call, reads included. */
  authorize?: Authorize<Context>;
  /** Whether a write that neither `authorize` nor an extension allows must ask, whatever the engine and the tool say. */
  askUnlessAllowed?: boolean;
  /** The folder that the agent works in, for the parts that need to know. Core never touches it. */
  root?: string;
  /** The host's slash commands. */
  commands?: readonly Command[];
  /** Rules and modes that judge every call. */
  permissionEngine?: PermissionEngine;
  /** The way to whoever watches and answers. Without one, a call that needs approval is refused. */
  transport?: Transport<Context>;
  /** Parts that add tools, prompt text, commands and rules. */
  extensions?: readonly Extension[];
  /** Where the journal is kept. By default it is in memory, and ends with the agent. */
  sessionStore?: SessionStore;
  /** The session to open or begin. By default it is a new one. */
  sessionId?: string;
  /** The messages that a new session begins with. They are ignored when the store already has the session. */
  initialMessages?: readonly InitialMessage[];
  /** Where warnings go. By default they go nowhere. */
  logger?: Logger;
  /** The size of the context window, in tokens. The default is 200,000. */
  maxContextTokens?: number;
  /** A function that can cancel a compaction, or supply its summary. */
  compactionController?: CompactionController;
  /** Bounds on time, model calls, tokens and money. */
  limits?: Limits;
}

/** The options of one run. */
export interface RunOptions<Output = string, Context = Untyped> {
  /** Cancels the run. */
  signal?: AbortSignal;
  /** Gets each piece of the reply's text as it arrives. */
  onText?(delta: string): void;
  /** Is called when a retry has discarded the text of the current reply. */
  onTextReset?(): void;
  /** Gets each event without its text or arguments. One that throws is dropped for this run. */
  observe?(event: EventMetadata): void;
  /** A schema for the answer, which is then parsed as JSON and checked. */
  output?: Schema<Output>;
  /** The host's own JSON, such as `{ user }` for who is asking. It is journalled, and never sent to the model. */
  context?: Context;
  /**
   * The host's own id for the run, of the form `[A-Za-z0-9_-]{1,128}`, which makes it safe to repeat. If the session
   * has seen this id, its turn is carried on or its outcome is returned, and the input is not taken again.
   */
  executionId?: string;
}

/** The options of `resume()`. The turn keeps the context that it began with. */
export interface ResumeOptions<Output = string> extends Omit<RunOptions<Output, Json>, 'context'> {
  /** Answers to approvals, by call id. One that cannot count, or comes after the call was decided, is ignored. */
  decisions?: Readonly<Record<string, Decision>>;
  /** Answers to questions, by call id. */
  answers?: Readonly<Record<string, string>>;
}

/** The options of `callTool()` and `undo()`. */
export type CallOptions<Context = Untyped> = Pick<
  RunOptions<string, Context>,
  'context' | 'executionId' | 'signal' | 'observe'
>;
