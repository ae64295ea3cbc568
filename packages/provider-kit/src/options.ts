import { ConfigError, isRecord, type JsonObject, type Logger, type Price } from '@reins/core';
import type { Protocol } from './protocol.ts';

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
  isRecord(options) && options.client !== undefined;

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

type Rule = [expected: string, holds: (value: unknown) => boolean];
type Rules = Partial<Record<keyof SdkClientOptions, Rule>>;

const wholeNumber = (least: number, most = LONGEST_TIMER_MS): Rule => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
];
const oneOf = (...choices: unknown[]): Rule => [choices.join(' or '), (value) => choices.includes(value)];
const isHeaderValue = (value: unknown) => typeof value === 'string' && HEADER_VALUE.test(value.trim());
const isAmount = (value: unknown) => Number.isFinite(value) && Number(value) >= 0;

function isBaseUrl(value: unknown): boolean {
  const url = typeof value === 'string' && URL.parse(value);
  return Boolean(url && /^https?:$/.test(url.protocol) && !url.username && !url.password);
}

function isPrice(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { input, output, cacheRead = 0, cacheWrite = 0, ...others } = value;
  return [input, output, cacheRead, cacheWrite].every(isAmount) && Object.keys(others).length === 0;
}

const OWN_CONNECTION: Rules = {
  apiKey: ['a string of printable ASCII characters (empty, if the endpoint needs no key)', isHeaderValue],
  baseUrl: ['an http:// or https:// URL with no user name or password in it', isBaseUrl],
};

const LEFT_TO_THE_SDK: Rule = ['left out when client is given: set it on the SDK', (value) => value === undefined];
const SDK_CONNECTION: Rules = {
  client: [
    "an instance of the vendor's SDK, with an http:// or https:// baseURL",
    (value) => isRecord(value) && isBaseUrl(value.baseURL),
  ],
  apiKey: LEFT_TO_THE_SDK,
  baseUrl: LEFT_TO_THE_SDK,
  fetch: LEFT_TO_THE_SDK,
};

const MODEL: Rule = ["a model's name", (value) => typeof value === 'string' && value.trim() !== ''];

const OPTIONAL: Rules = {
  temperature: ['a number, 0 or more', isAmount],
  maxTokens: wholeNumber(1),
  contextWindow: wholeNumber(1),
  price: ['{ input, output, cacheRead?, cacheWrite? }, each in dollars for a million tokens and 0 or more', isPrice],
  extraBody: ['a JSON object', isRecord],
  headers: [
    'an object of header names and printable ASCII values',
    (value) =>
      isRecord(value) && Object.entries(value).every(([name, text]) => HEADER_NAME.test(name) && isHeaderValue(text)),
  ],
  promptCache: oneOf('off', 'anthropic'),
  promptCacheTtl: oneOf('5m', '1h'),
  maxCacheMarkers: wholeNumber(0, 4),
  structuredOutput: oneOf('auto', 'native', 'prompt'),
  firstEventTimeoutMs: wholeNumber(1),
  idleTimeoutMs: wholeNumber(1),
  thinkingTimeoutMs: wholeNumber(1),
  maxAttempts: wholeNumber(1),
  retryDelayMs: wholeNumber(0),
  requireFinishReason: oneOf(true, false),
  fetch: ['a function', (value) => typeof value === 'function'],
};

/** The messages never quote a value, which could be a key in the wrong place. */
export function checkOptions(options: AnyClientOptions, { historyField }: Protocol): void {
  const required = { ...(usesSdk(options) ? SDK_CONNECTION : OWN_CONNECTION), model: MODEL };
  for (const [name, [expected, holds]] of [...Object.entries(required), ...Object.entries(OPTIONAL)]) {
    const value = options?.[name as keyof ClientOptions];
    if (value === undefined && name in OPTIONAL) continue;
    if (!holds(value)) throw new ConfigError(`The model option ${name} must be ${expected}.`);
  }
  if (options.extraBody?.[historyField] !== undefined) {
    throw new ConfigError(`extraBody cannot set "${historyField}": that field holds the conversation.`);
  }
}
