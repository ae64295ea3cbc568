import type { AgentEvent } from '../events.ts';
import type { Awaitable, Json, Untyped } from '../json.ts';
import type { ContentPart, Message } from '../messages.ts';
import type { RunResult } from '../result.ts';
import type { SpawnOptions, Tool } from '../tool.ts';
import type { Usage } from '../usage.ts';
import type { ToolSpec } from './llm-client.ts';
import type { Logger } from './logger.ts';
import type { GatedCall, PermissionMode } from './permission-engine.ts';

export interface BackgroundOptions extends SpawnOptions {
  /** Becomes the `parentCallId` of the child's events, which reach extensions only. */
  id: string;
  signal?: AbortSignal;
  context?: Untyped;
}

/** An extension's handle on one conversation. It keeps its identity, so it can key a `WeakMap`. */
export interface ExtensionSession {
  readonly sessionId: string;
  readonly root: string | undefined;
  readonly logger: Logger;
  /** A sub-agent has a conversation and state of its own. */
  readonly isChild: boolean;
  /** The live conversation. */
  readonly messages: readonly Message[];
  /** The whole session's. */
  readonly usage: Usage;
  readonly permissionMode: PermissionMode | undefined;
  setPermissionMode(mode: PermissionMode): void;
  /** What was last journalled under an extension's name. It survives a resume and a compaction, but not `clear()`. */
  state(name: string): Json | undefined;
  setState(name: string, value: Json): Promise<void>;
  /** Tells the person, with a `notice` event. */
  notify(message: string): void;
  /** Tells the model before its next request. It starts no turn, and `clear()` drops it. */
  tellModel(text: string): void;
  /** A child that outlives the turn. It has the parent's gate and budget, and nobody to ask. `close()` cancels it. */
  spawnBackground(options: BackgroundOptions): Promise<RunResult>;
}

export interface Command {
  /** `[a-z][a-z0-9_-]{0,31}`, without the slash. */
  name: string;
  description?: string;
  /** Its arguments, such as `list | search TEXT`. */
  usage?: string;
  /** Safe to run during a turn: always, or with these arguments. */
  readOnly?: boolean | ((args: string) => boolean);
  run(args: string, session: ExtensionSession): Awaitable<string>;
}

export interface TurnInfo {
  executionId: string;
  context: Untyped;
  signal: AbortSignal;
  /** The text of the request that the turn is answering. */
  request: string;
}

export interface ModelCallInfo extends TurnInfo {
  purpose: 'reply' | 'summary';
  model: string;
  system: string;
  tools: readonly ToolSpec[];
  messages: readonly Message[];
  estimatedTokens: number;
}

export interface ToolResult {
  content: ContentPart[];
  isError: boolean;
}

export interface Extension {
  readonly name: string;
  /**
   * What sub-agents get: its tools (the default), `all` (its prompt text too) or `none`.
   * `beforeModelCall`, `beforeExecute`, `afterExecute` and `onEvent` bind them in any case.
   */
  readonly inherit?: 'all' | 'tools' | 'none';
  /** A function is asked before each step. Return the same tool objects for as long as nothing has changed. */
  readonly tools?: readonly Tool[] | ((session: ExtensionSession) => readonly Tool[]);
  readonly commands?: readonly Command[];
  /** Part of the system prompt. Keep it stable, or provider caches miss. */
  readonly instructions?: string | ((session: ExtensionSession) => string | undefined);
  /** Text for the trailing `<system-reminder>`: rebuilt for each request, and never stored. */
  reminder?(turn: TurnInfo, session: ExtensionSession): Awaitable<string | undefined>;
  /** Text that is stored with the user's message, such as the date. */
  inputNote?(): string | undefined;
  /** Runs once for each agent, when its journal is loaded: before its first turn or command. */
  start?(session: ExtensionSession): Awaitable<void>;
  /** Runs before each turn or resume of the main conversation. A throw fails the turn. */
  beforeTurn?(turn: TurnInfo, session: ExtensionSession): Awaitable<void>;
  /** A throw ends the turn. A `ReinsError`'s code becomes the reason. */
  beforeModelCall?(call: ModelCallInfo, session: ExtensionSession): Awaitable<void>;
  /** Runs after the gate and before the start is recorded. A throw denies. */
  beforeExecute?(call: GatedCall, session: ExtensionSession): Awaitable<void>;
  /** May replace the result. A throw is logged, and the result stands. */
  afterExecute?(call: GatedCall, result: ToolResult, session: ExtensionSession): Awaitable<ToolResult | undefined>;
  /** Never awaited; an error is only logged. `session` is always the main conversation's. */
  onEvent?(event: AgentEvent, session: ExtensionSession): void;
  onClear?(session: ExtensionSession): Awaitable<void>;
  close?(session: ExtensionSession): Awaitable<void>;
}
