import { sqliteAuditStore } from './embedded/audit-store.ts';
import { sqliteBudgetStore } from './embedded/budget-store.ts';
import { inProcessBus } from './embedded/bus.ts';
import { openDatabase } from './embedded/database.ts';
import { sqliteRecordStore } from './embedded/record-store.ts';
import { inProcessQueue } from './embedded/run-queue.ts';
import { sqliteTokenStore } from './embedded/token-store.ts';
import { sqliteWebhookStore } from './embedded/webhook-store.ts';
import type { Backend } from './ports/backend.ts';

export interface SqliteBackend extends Omit<Backend, 'sessionStore'> {
  close(): void;
}

/** A backend for one server process, less the journals: tokens and records in a file, queue and bus in memory. */
export function sqliteBackend(path: string): SqliteBackend {
  const database = openDatabase(path);
  return {
    tokens: sqliteTokenStore(database),
    records: sqliteRecordStore(database),
    queue: inProcessQueue(),
    bus: inProcessBus(),
    audit: sqliteAuditStore(database),
    webhooks: sqliteWebhookStore(database),
    budgets: sqliteBudgetStore(database),
    close: () => void database.close(),
  };
}
