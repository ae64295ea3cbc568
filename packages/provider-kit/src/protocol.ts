import type {
  AssistantMessage,
  JsonObject,
  LlmReply,
  LlmRequest,
  ToolMessage,
  ToolSpec,
  Untyped,
  UserMessage,
} from '@reins/core';

/** What an endpoint accepts. It starts from the options, and changes as the endpoint refuses things. */
export interface Quirks {
  maxTokens: number;
  maxTokensField: 'max_tokens' | 'max_completion_tokens' | 'none';
  temperature: boolean;
  /** Whether `stream_options` may be sent. */
  streamOptions: boolean;
  images: boolean;
  cacheMarkers: number;
  /** `unique` over the whole history; `short` is nine letters and digits as well. */
  callIds: 'any' | 'unique' | 'short';
  /** `required`: even on calls that came without any. */
  reasoning: 'echoed' | 'refused' | 'required';
  /** Whether calls that another model made need a stand-in for a thought signature. */
  callSignatures: boolean;
  /** Whether a user message may follow only an assistant's. */
  alternatingRoles: boolean;
}

export interface Target {
  model: string;
  /** Undefined when it was not set, or was refused. */
  temperature: number | undefined;
  extraBody: JsonObject;
  quirks: Readonly<Quirks>;
}

export interface CacheMarker {
  type: 'ephemeral';
  ttl?: '1h';
}

export interface RequestHead extends Target {
  /** Empty when there is none. */
  system: string;
  /** Each schema has a plain object at its root. */
  tools: readonly ToolSpec[];
  systemMarker?: CacheMarker;
  toolMarker?: CacheMarker;
}

export interface Encoding {
  quirks: Readonly<Quirks>;
  /** The id that one of our calls goes by on this wire. */
  wireId(callId: string): string;
  /** To be put on the last block of the messages. */
  marker?: CacheMarker;
  /** User text to follow the messages and the marker. */
  reminder?: string;
}

/** Folds the events of one attempt into a reply. */
export interface ReplyReader {
  /** Takes an event's parsed data. Events with an `error` never get here. Returns true for a stream's last event. */
  read(event: Untyped): boolean;
  /** Takes the body of an endpoint that answered with one JSON document instead of a stream. */
  readWhole?(body: Untyped): void;
  /** True once the model has said why it stopped: a stream that breaks after that has lost no content. */
  readonly finished: boolean;
  reply(): LlmReply;
}

/** A wire protocol that posts JSON and streams server-sent events. It only translates. */
export interface Protocol {
  provider: string;
  /** Such as `openai-completions`. */
  format: string;
  /** The endpoint's path, given that of the base URL without a trailing slash. It may end in a query. */
  path(basePath: string, model: string): string;
  headers?: Readonly<Record<string, string>>;
  authenticate(apiKey: string): Record<string, string>;
  /** The field of the body that holds the conversation. */
  historyField: string;
  /** Whether a `[DONE]` line shows that a reply is whole. */
  endsWithDone?: boolean;
  /** Where the protocol differs from the defaults. */
  quirks?: Partial<Quirks>;
  /** Whether an id that this same endpoint made may go back as it is. By default all may. */
  acceptsOwnId?(id: string): boolean;
  /** The body without the conversation. */
  fields(head: RequestHead): object;
  /** Items that open the conversation. */
  preamble?(head: RequestHead): object[];
  /** Translates all that lies between two replies: tool results first, then user messages. */
  userItems(messages: readonly (ToolMessage | UserMessage)[], encoding: Encoding): object[];
  /** The message holds a call or some text. */
  assistantItems(message: AssistantMessage, encoding: Encoding): object[];
  reader(listener: Pick<LlmRequest, 'onText' | 'onThinking'>, target: Target): ReplyReader;
  /** The `cause` for a `ModelError` that an HTTP status led to. */
  describeRefusal?(status: number, body: object, headers: Headers): Promise<Error>;
}
