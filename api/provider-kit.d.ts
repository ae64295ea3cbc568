import { AssistantMessage, ContentPart, ImagePart, JsonObject, LlmClient, LlmReply, LlmRequest, Logger, ModelErrorCode, ToolMessage, ToolSpec, Untyped, UserMessage } from "@reins/core";
interface Quirks {
  maxTokens: number;
  maxTokensField: 'max_tokens' | 'max_completion_tokens' | 'none';
  temperature: boolean;
  streamOptions: boolean;
  images: boolean;
  cacheMarkers: number;
  callIds: 'any' | 'unique' | 'short';
  reasoning: 'echoed' | 'refused' | 'required';
  callSignatures: boolean;
  alternatingRoles: boolean;
}
interface Target {
  model: string;
  temperature: number | undefined;
  extraBody: JsonObject;
  quirks: Readonly<Quirks>;
}
interface CacheMarker {
  type: 'ephemeral';
  ttl?: '1h';
}
interface RequestHead extends Target {
  system: string;
  tools: readonly ToolSpec[];
  systemMarker?: CacheMarker;
  toolMarker?: CacheMarker;
}
interface Encoding {
  quirks: Readonly<Quirks>;
  wireId(callId: string): string;
  marker?: CacheMarker;
  reminder?: string;
}
interface ReplyReader {
  read(event: Untyped): boolean;
  readWhole?(body: Untyped): void;
  readonly finished: boolean;
  reply(): LlmReply;
}
interface Protocol {
  provider: string;
  format: string;
  path(basePath: string, model: string): string;
  headers?: Readonly<Record<string, string>>;
  authenticate(apiKey: string): Record<string, string>;
  historyField: string;
  endsWithDone?: boolean;
  quirks?: Partial<Quirks>;
  acceptsOwnId?(id: string): boolean;
  fields(head: RequestHead): object;
  preamble?(head: RequestHead): object[];
  userItems(messages: readonly (ToolMessage | UserMessage)[], encoding: Encoding): object[];
  assistantItems(message: AssistantMessage, encoding: Encoding): object[];
  reader(listener: Pick<LlmRequest, 'onText' | 'onThinking'>, target: Target): ReplyReader;
  describeRefusal?(status: number, body: object, headers: Headers): Promise<Error>;
}
type Environment = Readonly<Record<string, string | undefined>>;
interface ClientOptions {
  apiKey: string;
  baseUrl: string;
  model: string;
  temperature?: number;
  maxTokens?: number;
  extraBody?: JsonObject;
  headers?: Readonly<Record<string, string>>;
  promptCache?: 'off' | 'anthropic';
  promptCacheTtl?: '5m' | '1h';
  maxCacheMarkers?: number;
  firstEventTimeoutMs?: number;
  idleTimeoutMs?: number;
  maxAttempts?: number;
  retryDelayMs?: number;
  requireFinishReason?: boolean;
  fetch?(url: string, init: RequestInit): Promise<Response>;
  env?: Environment;
  logger?: Logger;
}
export declare function createWireClient(protocol: Protocol, options: ClientOptions): LlmClient;
interface FaultFacts {
  code?: ModelErrorCode;
  permanent?: boolean;
  status?: number;
  headers?: Headers;
}
export declare class EndpointFault extends Error {
  name: string;
  readonly body: unknown;
  readonly facts: FaultFacts;
  constructor(body: unknown, facts?: FaultFacts);
}
export declare function dataUrl({ mediaType, data }: ImagePart): string;
export declare function joinText(content: readonly ContentPart[]): string;
export type {
  CacheMarker,
  ClientOptions,
  Encoding,
  Protocol,
  Quirks,
  ReplyReader,
  RequestHead,
  Target,
};
