import { isRecord, type JsonObject, type Logger, type Price } from '@reins/core';

/** Environment variables, by name. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** The options of a model client that sends its own HTTP requests. */
export interface ClientOptions {
  /** The endpoint's API key. Give an empty string for an endpoint that needs none. */
  apiKey: string;
  /** The address of the API, such as `https://api.openai.com/v1`. A query in it is kept. */
  baseUrl: string;
  /** The model's name, as the endpoint knows it. */
  model: string;
  /** The sampling temperature. It is not sent unless you set it. */
  temperature?: number;
  /** The most tokens that a reply may hold. Default 65,536. It is lowered when the endpoint names a smaller cap. */
  maxTokens?: number;
  /** The model's context window in tokens. The agent compacts its conversation to fit. */
  contextWindow?: number;
  /** The model's price, in dollars for a million tokens. A cost that the endpoint reports wins over it. */
  price?: Price;
  /** Fields that are merged over each request's body. Its `tools` are added to the agent's. */
  extraBody?: JsonObject;
  /** Further HTTP headers for each request. */
  headers?: Readonly<Record<string, string>>;
  /** The kind of cache marker to send: `anthropic` adds `cache_control`. Default `off`. */
  promptCache?: 'off' | 'anthropic';
  /** How long Anthropic keeps a cached prompt. Default `5m`. */
  promptCacheTtl?: '5m' | '1h';
  /** The most `cache_control` markers in one request, those in `extraBody` included. Default 3. */
  maxCacheMarkers?: number;
  /**
   * Whether a run's output schema goes to the endpoint's own JSON schema support. `native` always tries that, and
   * `prompt` never does. The default, `auto`, tries it unless it might stop the model from calling tools.
   */
  structuredOutput?: 'auto' | 'native' | 'prompt';
  /** The longest wait for a reply's first event. Default 300,000. */
  firstEventTimeoutMs?: number;
  /** The longest wait between events. Default 300,000. */
  idleTimeoutMs?: number;
  /** The longest time that a model may work while its endpoint sends only pings. Default 12 times `idleTimeoutMs`. */
  thinkingTimeoutMs?: number;
  /** The most attempts for one model call. Default 5. */
  maxAttempts?: number;
  /** The first wait between attempts, which then doubles. Default 500. */
  retryDelayMs?: number;
  /** Whether a stream must say why the model stopped. Default true. Turn it off for a server that never does. */
  requireFinishReason?: boolean;
  /** A function that replaces the built-in HTTP client. `env` then has no effect. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
  /** The variables in which to find `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. By default no proxy is used. */
  env?: Environment;
  /** A logger. It gets each request's body at debug level, and a warning for each correction. */
  logger?: Logger;
}

/** An instance of a vendor's SDK, such as `OpenAI`, `AzureOpenAI`, `Anthropic` or `AnthropicBedrock`. */
export interface SdkClient {
  /** The address that the SDK sends its requests to. */
  readonly baseURL: string;
}

/** The options of a model client that sends its requests through a vendor's SDK. */
export interface SdkClientOptions extends Omit<ClientOptions, 'apiKey' | 'baseUrl' | 'fetch'> {
  /** The SDK instance. It supplies the address, the credentials and the HTTP client. Its own retries are turned off. */
  client: SdkClient;
  /** Not allowed here: give the key to the SDK. */
  apiKey?: undefined;
  /** Not allowed here: give the address to the SDK. */
  baseUrl?: undefined;
  /** Not allowed here: give the function to the SDK. */
  fetch?: undefined;
}

export type AnyClientOptions = ClientOptions | SdkClientOptions;

export const usesSdk = (options: AnyClientOptions): options is SdkClientOptions =>
  isRecord(options) && options.client != null;
