import type { JsonObject } from '../json.ts';
import type { Message, ReasoningPart, TextPart } from '../messages.ts';
import type { ReportedUsage } from '../usage.ts';

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}

export interface RetryNotice {
  /** The attempt that failed, from 1. */
  attempt: number;
  delayMs: number;
  code: string;
  message: string;
}

export interface LlmRequest {
  /** May be empty. */
  system: string;
  /**
   * Ready to translate: each call is followed at once by its result, in call order; strings are well-formed; and
   * reasoning and provider data from other origins are gone. Read-only.
   */
  messages: readonly Message[];
  /** Text for one more user message, after the stored history and after any cache marker. */
  reminder?: string;
  tools: readonly ToolSpec[];
  signal: AbortSignal;
  onText(delta: string): void;
  onThinking(delta: string): void;
  /** Call it before another attempt. It voids the deltas sent so far. */
  onRetry(notice: RetryNotice): void;
  /**
   * The client's scratch space for one turn. Messages and the `tools` array keep their identity from step to step,
   * so their wire form can be kept here, and is freed with the turn.
   */
  memo: WeakMap<object, unknown>;
}

export interface ReplyToolCall {
  type: 'tool_call';
  providerId?: string;
  name: string;
  /** The JSON text as it arrived. Core parses it, and reads empty text as `{}`. */
  arguments: string;
  providerData?: JsonObject;
}

export type ReplyPart = TextPart | ReasoningPart | ReplyToolCall;

/** A reply that holds calls finishes with `stop` too. */
export type FinishReason = 'stop' | 'length' | 'content_filter';

export interface LlmReply {
  content: ReplyPart[];
  finish: FinishReason;
  /** Left out when the provider did not say. */
  usage?: ReportedUsage;
}

/** One model behind one wire protocol. It holds no conversation, so any number of agents can share it. */
export interface LlmClient {
  readonly provider: string;
  readonly model: string;
  /** Names the protocol, endpoint and model. Provider data goes back only to an equal origin. Holds no secret. */
  readonly origin: string;
  /** The most that a reply may hold. */
  readonly maxTokens?: number;
  /** Retries what is worth retrying. Rejects with a `ModelError`, or with the signal's reason. */
  generate(request: LlmRequest): Promise<LlmReply>;
  /** A client on the same endpoint and key. */
  derive?(settings: { model?: string; temperature?: number }): LlmClient;
}
