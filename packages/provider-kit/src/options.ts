import { ConfigError, isRecord, type JsonObject, type Logger } from '@reins/core';
import type { Protocol } from './protocol.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ClientOptions {
  /** Empty for an endpoint that wants none. */
  apiKey: string;
  baseUrl: string;
  model: string;
  /** Not sent unless set. */
  temperature?: number;
  /** Default 65,536. Lowered when the endpoint names a smaller cap. */
  maxTokens?: number;
  /** Merged over each request's body. Its `tools` are added to the agent's. */
  extraBody?: JsonObject;
  headers?: Readonly<Record<string, string>>;
  /** `anthropic` adds `cache_control` markers. Default `off`. */
  promptCache?: 'off' | 'anthropic';
  promptCacheTtl?: '5m' | '1h';
  /** Default 3, those in `extraBody` included. */
  maxCacheMarkers?: number;
  /** The wait for a reply's first event. Default 300,000. */
  firstEventTimeoutMs?: number;
  /** The wait between events. Default 300,000. */
  idleTimeoutMs?: number;
  /** Default 5. */
  maxAttempts?: number;
  /** The first wait between attempts, which then doubles. Default 500. */
  retryDelayMs?: number;
  /** False for a server that ends its streams without saying why the model stopped. Default true. */
  requireFinishReason?: boolean;
  /** Replaces the built-in HTTP client, and with it `env`. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
  /** Where to find `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. By default no proxy is used. */
  env?: Environment;
  logger?: Logger;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

type Rule = [expected: string, holds: (value: unknown) => boolean];

const wholeNumber = (least: number, most = LONGEST_TIMER_MS): Rule => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
];
const oneOf = (...choices: unknown[]): Rule => [choices.join(' or '), (value) => choices.includes(value)];
const isHeaderValue = (value: unknown) => typeof value === 'string' && HEADER_VALUE.test(value.trim());

function isBaseUrl(value: unknown): boolean {
  const url = typeof value === 'string' && URL.parse(value);
  return Boolean(url && /^https?:$/.test(url.protocol) && !url.username && !url.password);
}

const REQUIRED: Partial<Record<keyof ClientOptions, Rule>> = {
  apiKey: ['a string of printable ASCII characters (empty, if the endpoint needs no key)', isHeaderValue],
  baseUrl: ['an http:// or https:// URL with no user name or password in it', isBaseUrl],
  model: ["a model's name", (value) => typeof value === 'string' && value.trim() !== ''],
};

const OPTIONAL: typeof REQUIRED = {
  temperature: ['a number, 0 or more', (value) => Number.isFinite(value) && Number(value) >= 0],
  maxTokens: wholeNumber(1),
  extraBody: ['a JSON object', isRecord],
  headers: [
    'an object of header names and printable ASCII values',
    (value) =>
      isRecord(value) && Object.entries(value).every(([name, text]) => HEADER_NAME.test(name) && isHeaderValue(text)),
  ],
  promptCache: oneOf('off', 'anthropic'),
  promptCacheTtl: oneOf('5m', '1h'),
  maxCacheMarkers: wholeNumber(0, 4),
  firstEventTimeoutMs: wholeNumber(1),
  idleTimeoutMs: wholeNumber(1),
  maxAttempts: wholeNumber(1),
  retryDelayMs: wholeNumber(0),
  requireFinishReason: oneOf(true, false),
  fetch: ['a function', (value) => typeof value === 'function'],
};

/** The messages never quote a value, which could be a key in the wrong place. */
export function checkOptions(options: ClientOptions, { historyField }: Protocol): void {
  for (const [name, [expected, holds]] of Object.entries({ ...REQUIRED, ...OPTIONAL })) {
    const value = options?.[name as keyof ClientOptions];
    if (value === undefined && name in OPTIONAL) continue;
    if (!holds(value)) throw new ConfigError(`The model option ${name} must be ${expected}.`);
  }
  if (options.extraBody?.[historyField] !== undefined) {
    throw new ConfigError(`extraBody cannot set "${historyField}": that field holds the conversation.`);
  }
}
