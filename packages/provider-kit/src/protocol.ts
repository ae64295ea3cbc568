import type {
  AssistantMessage,
  JsonObject,
  LlmReply,
  LlmRequest,
  ModelErrorCode,
  ReasoningPart,
  ToolMessage,
  ToolSpec,
  Untyped,
  UserMessage,
} from '@reins/core';
import type { SdkClient } from './options.ts';

/** What an endpoint accepts. It starts from the options, and changes as the endpoint refuses things. */
export interface Quirks {
  /** The most tokens that a reply may hold. */
  maxTokens: number;
  /** The field of the body that carries `maxTokens`. */
  maxTokensField: 'max_tokens' | 'max_completion_tokens' | 'none';
  /** Whether a temperature may be sent. */
  temperature: boolean;
  /** Whether `stream_options` may be sent. */
  streamOptions: boolean;
  /** Whether images may be sent. */
  images: boolean;
  /** The number of `cache_control` markers that a request may hold. */
  cacheMarkers: number;
  /** The rule for call ids: `unique` over the whole history, or `short`, which is nine letters and digits as well. */
  callIds: 'any' | 'unique' | 'short';
  /** Whether reasoning is sent back. With `required`, even calls that came without any need some. */
  reasoning: 'echoed' | 'refused' | 'required';
  /** Whether calls that another model made need a stand-in for a thought signature. */
  callSignatures: boolean;
  /** Whether a user message may follow only an assistant's. */
  alternatingRoles: boolean;
  /** Whether OpenAI's `prompt_cache_breakpoint` may be sent. */
  cacheBreakpoints?: boolean;
  /** Whether the endpoint takes an output schema. Unless this is false, one is tried. */
  outputSchemas?: boolean;
  /** The context window in tokens, where a refusal has stated it. */
  contextWindow?: number;
}

/** The model that a request is for, and the settings that it is made with. */
export interface Target {
  /** The model's name. */
  model: string;
  /** The temperature to send. It is undefined when it was not set, or was refused. */
  temperature: number | undefined;
  /** The user's own fields, which the kit merges over the body. */
  extraBody: JsonObject;
  /** What the endpoint accepts. */
  quirks: Readonly<Quirks>;
}

/** The value of a `cache_control` field. */
export interface CacheMarker {
  /** The kind of cache entry. */
  type: 'ephemeral';
  /** The entry's lifetime, where it is not the default of five minutes. */
  ttl?: '1h';
}

/** Everything in a request but its conversation. */
export interface RequestHead extends Target {
  /** The system prompt. It is empty when there is none. */
  system: string;
  /** The tools. Each schema has a plain object at its root. */
  tools: readonly ToolSpec[];
  /** The marker to put on the system prompt. */
  systemMarker?: CacheMarker;
  /** The marker to put on the last tool. */
  toolMarker?: CacheMarker;
}

/** What a protocol needs to know to translate some messages. */
export interface Encoding {
  /** What the endpoint accepts. */
  quirks: Readonly<Quirks>;
  /** Gives the id that one of our calls goes by on this wire. */
  wireId(callId: string): string;
  /** The marker to put on the last block of the messages. */
  marker?: CacheMarker;
  /** Whether the last block of the messages gets a `prompt_cache_breakpoint`. */
  breakpoint?: boolean;
  /** User text to follow the messages and the marker. */
  reminder?: string;
}

/** An object that folds the events of one attempt into a reply. */
export interface ReplyReader {
  /** Takes an event's parsed data. Events with an `error` never get here. Returns true for a stream's last event. */
  read(event: Untyped): boolean;
  /** Takes the body of an endpoint that answered with one JSON document instead of a stream. */
  readWhole?(body: Untyped): void;
  /** Whether the model has said why it stopped. A stream that breaks after that has lost no content. */
  readonly finished: boolean;
  /** Gives the reply, once the stream has ended. */
  reply(): LlmReply;
}

/** A function that posts a body through a vendor's SDK, and resolves to the response with its body unread. */
export type SdkPost = (
  body: Untyped,
  options: { headers: Record<string, string>; signal: AbortSignal; maxRetries: 0 },
) => Promise<Response>;

/** A wire protocol that posts JSON and streams server-sent events. It only translates. */
export interface Protocol {
  /** The provider's name, such as `openai`. */
  provider: string;
  /** The protocol's name, such as `openai-completions`. */
  format: string;
  /** Gives the endpoint's path from that of the base URL, which has no trailing slash. It may end in a query. */
  path(basePath: string, model: string): string;
  /** Headers for every request. They must hold no secret. */
  headers?: Readonly<Record<string, string>>;
  /** Gives the headers that carry the key. */
  authenticate(apiKey: string): Record<string, string>;
  /** Gives the way to post through the `client` option. It throws a `ConfigError` for another vendor's SDK. */
  sdkPost?(client: SdkClient): SdkPost;
  /** The field of the body that holds the conversation. */
  historyField: string;
  /** Whether a `[DONE]` line shows that a reply is whole. */
  endsWithDone?: boolean;
  /** Whether a ping inside a reply shows that the model is still at work. */
  pingsWhileWorking?: boolean;
  /** The quirks in which the protocol differs from the defaults. */
  quirks?: Partial<Quirks>;
  /** Says whether a model is known to take OpenAI's `prompt_cache_breakpoint`. */
  takesCacheBreakpoints?(model: string): boolean;
  /** The meaning of each error code or type that the vendor documents. */
  errorCodes?: Readonly<Record<string, ModelErrorCode>>;
  /** Says whether an id that this same endpoint made may go back as it is. By default all may. */
  acceptsOwnId?(id: string): boolean;
  /**
   * Says whether a reply may end with this reasoning part, as it may with the work of a tool that the provider runs
   * itself. `while_paused` means only until a user's message follows. By default such an ending is left out.
   */
  mayEndReply?(part: ReasoningPart): 'always' | 'while_paused' | undefined;
  /** Gives the body without the conversation. */
  fields(head: RequestHead): object;
  /** Gives the fields that hold the answer to a schema, or undefined if it cannot. They go over `extraBody`. */
  outputFields?(schema: JsonObject, head: RequestHead): object | undefined;
  /** Says whether the model can still call tools while it is held to an output schema. By default it can. */
  callsToolsUnderSchema?(model: string, url: URL): boolean;
  /** Gives the items that open the conversation. */
  preamble?(head: RequestHead): object[];
  /** Translates all that lies between two replies: tool results first, then user messages. */
  userItems(messages: readonly (ToolMessage | UserMessage)[], encoding: Encoding): object[];
  /** Translates a reply. It holds a call, some text, or a part that `mayEndReply` accepts. */
  assistantItems(message: AssistantMessage, encoding: Encoding): object[];
  /** Makes the reader for one attempt. */
  reader(listener: Pick<LlmRequest, 'onText' | 'onThinking'>, target: Target): ReplyReader;
  /** Gives the advice for a refusal that only the user can cure, in place of the general advice. */
  cureFor?(refusal: string, request: LlmRequest): string | undefined;
  /** Makes the `cause` for a `ModelError` that an HTTP status led to. */
  describeRefusal?(status: number, body: object, headers: Headers): Promise<Error>;
}
