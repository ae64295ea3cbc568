const KINDS = Symbol.for('reins.error.kinds');

/**
 * An error with a stable `code`. For this class and the three below, `instanceof` goes by a `Symbol.for` brand,
 * since a plugin may bring its own copy of core.
 */
export class ReinsError extends Error {
  protected static readonly kind: string = 'ReinsError';
  override name = 'ReinsError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, KINDS, { value: ['ReinsError', new.target.kind] });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore-start lint/complexity/noThisInStatic: `this` is the subclass on the right of instanceof
    if (!Object.hasOwn(this, 'kind')) return Object.prototype.isPrototypeOf.call(this.prototype, value as object);
    return Boolean(Object(value)[KINDS]?.includes(this.kind));
    // biome-ignore-end lint/complexity/noThisInStatic: see above
  }
}

/** An option, a setting or a file that cannot be used as given. */
export class ConfigError extends ReinsError {
  protected static override readonly kind = 'ConfigError';
  override name = 'ConfigError';

  constructor(message: string, options?: ErrorOptions) {
    super('invalid_configuration', message, options);
  }
}

/** A tool's way to say that it failed and knows what happened. The model reads the message. */
export class ToolError extends ReinsError {
  protected static override readonly kind = 'ToolError';
  override name = 'ToolError';

  constructor(message: string, options?: ErrorOptions) {
    super('tool_failed', message, options);
  }
}

export type ModelErrorCode =
  | 'provider_authentication_failed'
  | 'provider_rate_limited'
  | 'provider_quota_exhausted'
  | 'provider_model_not_found'
  | 'provider_rejected_request'
  | 'provider_unavailable'
  | 'provider_unreachable'
  | 'provider_timeout'
  | 'provider_stream_broken'
  | 'context_window_exceeded'
  | 'content_filtered';

export interface ModelErrorOptions extends ErrorOptions {
  status?: number;
  /** The window in tokens, where the provider stated it. */
  contextWindow?: number;
}

/** A model call that failed for good. Its code becomes the run's `reason`. */
export class ModelError extends ReinsError {
  protected static override readonly kind = 'ModelError';
  override name = 'ModelError';
  declare readonly code: ModelErrorCode;
  readonly status: number | undefined;
  readonly contextWindow: number | undefined;

  constructor(code: ModelErrorCode, message: string, options: ModelErrorOptions = {}) {
    super(code, message, options);
    this.status = options.status;
    this.contextWindow = options.contextWindow;
  }
}

/** The message of anything that was thrown. */
export function errorMessage(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error);
  return 'message' in error && typeof error.message === 'string' ? error.message : 'An object was thrown.';
}
