import { renameSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ConfigError, type Extension, type LogFields, type Logger, redact, toMetadata } from '@reins/core';
import { ensureStateDirectory, errorCode } from '@reins/node-kit';
import { redactValue } from './redact-json.ts';
import { appendText } from './state-files.ts';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
type Level = (typeof LEVELS)[number];

export interface FileLoggerOptions {
  path: string;
  /** Default `info`. */
  level?: Level;
  /** The size at which the file becomes `<path>.1`. Default 10 MB. */
  maxBytes?: number;
}

export interface FileLogger extends Logger {
  /** Every line is already on disk. Later ones are dropped. */
  close(): void;
}

const LOG_VERSION = 1;
const BACKUPS = 5;

/** Redacted JSON lines in a private file that rotates. It never throws: a line that cannot be written is lost. */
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

export interface LogOptions {
  /** Also logs each model request in full, at `debug` level. */
  requests?: boolean;
}

/** Writes each event's metadata to the agent's logger. */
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
