import { sqliteAuditStore } from './embedded/audit-store.ts';
import { sqliteBudgetStore } from './embedded/budget-store.ts';
import { inProcessBus } from './embedded/bus.ts';
import { openDatabase } from './embedded/database.ts';
import { sqliteRecordStore } from './embedded/record-store.ts';
import { inProcessQueue } from './embedded/run-queue.ts';
import { sqliteTokenStore } from './embedded/token-store.ts';
import { sqliteWebhookStore } from './embedded/webhook-store.ts';
import type { Backend } from './ports/backend.ts';

/** A backend on SQLite, without the journals. */
export interface SqliteBackend extends Omit<Backend, 'sessionStore'> {
  /** Closes the file. Close the server first. */
  close(): void;
}

/**
 * Opens a backend for one server process: tokens and records in a file, and the queue and the bus in memory.
 *
 * @example
 * const backend = { ...sqliteBackend('data/server.db'), sessionStore: sqliteSessionStore('data/sessions.db') };
 */
export function sqliteBackend(path: string): SqliteBackend {
  const { database, access } = openDatabase(path);
  return {
    tokens: sqliteTokenStore(database, access),
    records: sqliteRecordStore(database, access),
    queue: inProcessQueue(),
    bus: inProcessBus(),
    audit: sqliteAuditStore(database, access),
    webhooks: sqliteWebhookStore(database, access),
    budgets: sqliteBudgetStore(database, access),
    close: () => access.close(),
  };
}
