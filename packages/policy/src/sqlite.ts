import { resolve } from 'node:path';
import { ConfigError, ReinsError } from '@reins/core';
import { describeSqliteFault } from '@reins/node-kit';
import type { LimitStore } from './limit-store.ts';
import { FORMAT, openTables, type Tables } from './sqlite-tables.ts';

/** A limit store in a SQLite file. */
export interface SqliteLimitStore extends LimitStore {
  /** Closes the file. Every later use of the store fails. It is safe to call twice. */
  close(): void;
}

/**
 * Makes a limit store in one SQLite file, which the processes of one machine can share.
 * The file is opened, or created, when a limit is first checked.
 *
 * @example
 * const store = sqliteLimitStore('data/limits.db');
 * const policy = createPolicy({ store, rules: [limit('hourly', 'send_email', { max: 20, windowMs: 3_600_000 })] });
 */
export function sqliteLimitStore(path: string): SqliteLimitStore {
  if (typeof path !== 'string' || !path) throw new ConfigError('sqliteLimitStore needs a path.');
  const file = path === ':memory:' ? path : resolve(path);
  let tables: Tables | undefined;
  let driver: Parameters<typeof openTables>[0] | undefined;
  let closed = false;

  async function use<Result>(work: (tables: Tables) => Result): Promise<Result> {
    driver ??= (await import('better-sqlite3')).default;
    if (closed) throw new ReinsError('store_closed', `The limit store ${file} is closed.`);
    tables ??= openTables(driver, file);
    try {
      return work(tables);
    } catch (cause) {
      throw new ReinsError('store_failed', describeSqliteFault(cause, file, FORMAT.kind), { cause });
    }
  }

  return {
    used: (counters, query) => use((open) => open.used(counters, query)),
    reserve: (claims, query) => use((open) => open.reserve(claims, query)),
    release: (holder) => use((open) => open.release(holder)),
    close() {
      closed = true;
      tables?.close();
      tables = undefined;
    },
  };
}
