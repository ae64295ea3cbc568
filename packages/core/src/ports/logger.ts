/** The named values that go with a line in the log. */
export type LogFields = Record<string, unknown>;

/** Where Reins writes its log. `console` is one. */
export interface Logger {
  /** Logs a detail for debugging, which may quote prompts and arguments. */
  debug(message: string, fields?: LogFields): void;
  /** Logs an ordinary event. */
  info(message: string, fields?: LogFields): void;
  /** Logs a fault that Reins worked around. */
  warn(message: string, fields?: LogFields): void;
  /** Logs a fault that stopped some work. */
  error(message: string, fields?: LogFields): void;
}

/** A logger that drops everything. */
export const silentLogger: Logger = { debug() {}, info() {}, warn() {}, error() {} };
