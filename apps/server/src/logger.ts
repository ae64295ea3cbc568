import { type LogFields, type Logger, redact } from '@reins/core';

const write = (level: string) => (message: string, fields?: LogFields) => {
  const line = { time: new Date().toISOString(), level, message, ...fields };
  console.error(JSON.stringify(line, (_key, value) => (typeof value === 'string' ? redact(value) : value)));
};

/** Warnings and errors, a JSON line each, on standard error. Metrics and events tell the rest. */
export const logger: Logger = { debug() {}, info() {}, warn: write('warn'), error: write('error') };
