import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Awaitable, ConfigError, ReinsError } from '@reins/core';
import { describeSqliteFault } from '@reins/node-kit';
import { FORMAT, openRecords, type Records } from './sqlite-records.ts';
import type { MemoryStore } from './store.ts';

/** A memory store in a SQLite file. */
export interface SqliteMemoryStore extends MemoryStore {
  /**
   * Checks the file without making it. It rejects with a `ConfigError` if the file is corrupt, newer or of another
   * kind, or could not be made.
   */
  check(): Promise<void>;
  /** Closes the file. */
  close(): Promise<void>;
}

/** Makes a store in one SQLite file, which several processes may share. The first save makes the file. */
export function sqliteMemoryStore(path: string): SqliteMemoryStore {
  if (!path) throw new ConfigError('sqliteMemoryStore needs a path.');
  const file = path === ':memory:' ? path : resolve(path);
  let records: Records | undefined;
  let closed = false;

  const exists = () => records !== undefined || existsSync(file);
  const describe = (cause: unknown) => describeSqliteFault(cause, file, FORMAT.kind);

  async function use<Result>(work: (records: Records) => Awaitable<Result>): Promise<Result> {
    const { default: driver } = await import('better-sqlite3');
    if (closed) throw new ReinsError('store_closed', `The memory store ${file} is closed.`);
    try {
      records ??= openRecords(driver, file);
      return await work(records);
    } catch (cause) {
      throw cause instanceof ReinsError ? cause : new ReinsError('store_failed', describe(cause), { cause });
    }
  }

  return {
    upsert: (record, contentTerms) => use((open) => open.upsert(record, contentTerms)),
    get: async (scope, key) => (exists() ? use((open) => open.get(scope, key)) : undefined),
    list: async (query) => (exists() ? use((open) => open.list(query)) : []),
    search: async (terms, limit) => (exists() ? use((open) => open.search(terms, limit)) : []),
    delete: async (scope, keys) => (exists() ? use((open) => open.delete(scope, keys)) : 0),

    async check() {
      try {
        if (exists()) await use(() => {});
        if (file !== ':memory:') checkWritable(file);
      } catch (cause) {
        throw cause instanceof ConfigError ? cause : new ConfigError(describe(cause), { cause });
      }
    },

    async close() {
      closed = true;
      records?.close();
      records = undefined;
    },
  };
}

function checkWritable(file: string): void {
  let folder = dirname(file);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
  accessSync(existsSync(file) ? file : folder, constants.W_OK);
}
