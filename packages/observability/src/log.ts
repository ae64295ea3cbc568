import { renameSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ConfigError, type Extension, type LogFields, type Logger, redact, toMetadata } from '@reins/core';
import { ensureStateDirectory, errorCode } from '@reins/node-kit';
import { redactValue } from './redact-json.ts';
import { appendText } from './state-files.ts';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
type Level = (typeof LEVELS)[number];

/** The settings of a log file. */
export interface FileLoggerOptions {
  /** The path of the file. */
  path: string;
  /** The lowest level that is written. Default: `info`. */
  level?: Level;
  /** The size at which the file becomes `<path>.1`. Default 10 MB. */
  maxBytes?: number;
}

/** A logger that writes to a file. */
export interface FileLogger extends Logger {
  /** Stops the logging. Every earlier line is already in the file. */
  close(): void;
}

const LOG_VERSION = 1;
const BACKUPS = 5;

/**
 * Makes a logger that writes redacted JSON lines to a private file, and rotates it. It never throws, so a line that
 * cannot be written is lost.
 */
export function fileLogger({ path: given, level = 'info', maxBytes = 10_000_000 }: FileLoggerOptions): FileLogger {
  if (!given) throw new ConfigError('fileLogger needs a path.');
  if (!LEVELS.includes(level)) throw new ConfigError(`"${level}" is not a log level: use ${LEVELS.join(', ')}.`);
  if (!(maxBytes > 0)) throw new ConfigError("fileLogger's maxBytes must be positive.");
  const path = resolve(given);
  let state: 'unused' | 'open' | 'closed' = 'unused';

  const writer = (lineLevel: Level) => (message: string, fields?: LogFields) => {
    if (state === 'closed' || LEVELS.indexOf(lineLevel) < LEVELS.indexOf(level)) return;
    try {
      if (state === 'unused') ensureStateDirectory(dirname(path));
      state = 'open';
      const line = formatLine(lineLevel, message, fields);
      // Other agents and processes write here too, so only the disk knows the size.
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (size && size + Buffer.byteLength(line) > maxBytes) rotate(path);
      appendText(path, line);
    } catch {
      // There is nowhere left to report it.
    }
  };

  return {
    debug: writer('debug'),
    info: writer('info'),
    warn: writer('warn'),
    error: writer('error'),
    close() {
      state = 'closed';
    },
  };
}

function formatLine(level: Level, message: string, fields: LogFields | undefined): string {
  const head = { v: LOG_VERSION, at: new Date().toISOString(), level, message: redact(message) };
  try {
    return `${JSON.stringify({ ...head, fields }, redactValue)}\n`;
  } catch {
    return `${JSON.stringify({ ...head, fields: '(not JSON)' })}\n`;
  }
}

function rotate(path: string): void {
  for (let backup = BACKUPS; backup >= 1; backup--) {
    try {
      renameSync(backup === 1 ? path : `${path}.${backup - 1}`, `${path}.${backup}`);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
}

const WARNINGS: ReadonlySet<string> = new Set(['model_call_retried', 'model_call_failed', 'error']);

/** What is logged beside the events. */
export interface LogOptions {
  /** Whether each model request is also logged in full, at `debug` level. */
  requests?: boolean;
}

/**
 * An extension that writes each event's metadata to the agent's logger.
 *
 * @example
 * new Agent({ llmClient, logger: fileLogger({ path: '.reins/reins.log' }), extensions: [logExtension()] });
 */
export function logExtension({ requests = false }: LogOptions = {}): Extension {
  const logRequest: Extension['beforeModelCall'] = ({ executionId, model, system, tools, messages }, { logger }) =>
    logger.debug('model_request', { executionId, model, system, tools, messages });
  return {
    name: 'log',
    beforeModelCall: requests ? logRequest : undefined,
    onEvent(event, { logger, sessionId }) {
      const metadata = toMetadata(event);
      if (!metadata) return;
      const { type, time, ...fields } = metadata;
      const isFault = WARNINGS.has(type) && !('code' in fields && fields.code === 'cancelled');
      logger[isFault ? 'warn' : 'info'](type, { sessionId, ...fields });
    },
  };
}
