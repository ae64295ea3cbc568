import { JournalEntry, Logger, SessionStore } from "@reins/core";
import { Backend, JournalIndexes } from "@reins/http";
import { MemoryStore } from "@reins/memory";
import { LimitStore } from "@reins/policy";
interface PostgresSessionStore extends SessionStore, Omit<JournalIndexes, 'sync'> {
  read(sessionId: string, range?: {
    after?: number;
    limit?: number;
    maxBytes?: number;
  }): Promise<JournalEntry[]>;
  prune(retention: {
    olderThanMs: number;
  }): Promise<number>;
}
interface PostgresOptions {
  url: string;
  listenUrl?: string;
  leaseMs?: number;
  logger?: Logger;
}
interface Postgres extends Backend, AsyncDisposable {
  sessionStore: PostgresSessionStore;
  memoryStore(namespace: string): MemoryStore;
  limitStore(namespace: string): LimitStore;
  close(): Promise<void>;
}
export declare function openPostgres({ url, listenUrl, leaseMs, logger }: PostgresOptions): Promise<Postgres>;
export type {
  Postgres,
  PostgresOptions,
  PostgresSessionStore,
};
