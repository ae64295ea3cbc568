import {
  type Awaitable,
  ConfigError,
  checkNumberOption,
  checkOptionNames,
  isRecord,
  type Logger,
  type Untyped,
  withoutNulls,
} from '@reins/core';

/** One operation of an OpenAPI document. */
export interface OperationInfo {
  /** The name of its tool. */
  name: string;
  /** Its `operationId`, if the document gives one. */
  operationId: string | undefined;
  /** Its HTTP method, in capitals. */
  method: string;
  /** Its path as the document writes it, such as `/orders/{id}`. */
  path: string;
  /** Its tags. */
  tags: readonly string[];
}

type Values = Readonly<Record<string, string | undefined>>;

/** Fixed values, or a function that gives them for each call. It gets the run's `context` and the operation. */
export type HostValues<Context = Untyped> =
  Values | ((context: Context, operation: OperationInfo) => Awaitable<Values>);

/** The options of `openapiTools`. A list names an operation by its `operationId`, by its tool, or as `GET /orders/{id}`. */
export interface OpenApiOptions<Context = Untyped> {
  /** The address that each path is added to, with any base path. The default is the document's first server. */
  baseUrl?: string | URL;
  /** The operations that become tools, as a list or a function that picks them. The default is all of them. */
  include?: readonly string[] | ((operation: OperationInfo) => boolean);
  /** The operations that change nothing, although their method is neither GET nor HEAD. */
  reads?: readonly string[];
  /** The operations whose responses hold outsiders' words, or `true` for all of them. */
  untrusted?: boolean | readonly string[];
  /** The headers to send, such as credentials and cookies. The model never sees them. */
  headers?: HostValues<Context>;
  /** The query parameters to send, for a service that takes its key there. The model never sees them. */
  query?: HostValues<Context>;
  /** The header in which the service honours an idempotency key. Writes then send their key, and are `idempotent`. */
  idempotencyHeader?: string;
  /** The milliseconds that a call may take. The default is 30,000. */
  timeoutMs?: number;
  /** The bytes of a response that are read. The rest is left out, and the model is told so. The default is 1 MiB. */
  maxResponseBytes?: number;
  /** Sends the requests in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Gets a warning for each operation that is left out. The default is `console`. */
  logger?: Pick<Logger, 'warn'>;
}

export type Settings = OpenApiOptions & Required<Pick<OpenApiOptions, 'timeoutMs' | 'maxResponseBytes' | 'logger'>>;

const isList = (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isFunction = (value: unknown) => typeof value === 'function';
const isValues = (value: unknown) => isRecord(value) || isFunction(value);

const SHAPES: Record<string, [what: string, fits: (value: unknown) => boolean]> = {
  include: ['a list of names or a function', (value) => isList(value) || isFunction(value)],
  reads: ['a list of names', isList],
  untrusted: ['true, false or a list of names', (value) => isList(value) || typeof value === 'boolean'],
  headers: ['an object or a function', isValues],
  query: ['an object or a function', isValues],
  idempotencyHeader: ['the name of a header', (value) => typeof value === 'string' && /^[\w-]+$/.test(value)],
  fetch: ['a function', isFunction],
  logger: ['an object with a warn method', (value) => isFunction(Object(value).warn)],
};

export function settingsOf(given: OpenApiOptions): Settings {
  checkOptionNames('openapiTools', given, ['baseUrl', ...Object.keys(SHAPES), 'timeoutMs', 'maxResponseBytes']);
  const options = withoutNulls(given);
  for (const [name, [what, fits]] of Object.entries(SHAPES)) {
    const value = Reflect.get(options, name);
    if (value !== undefined && !fits(value)) throw new ConfigError(`openapiTools: ${name} must be ${what}.`);
  }
  const { timeoutMs = 30_000, maxResponseBytes = 2 ** 20, logger = console } = options;
  checkNumberOption('timeoutMs', timeoutMs, { min: 1 });
  checkNumberOption('maxResponseBytes', maxResponseBytes, { min: 1, integer: true });
  return { ...options, timeoutMs, maxResponseBytes, logger };
}
