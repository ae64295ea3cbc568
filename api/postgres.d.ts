import { Logger, SessionStore } from "@reins/core";
import { Backend } from "@reins/http";
import { MemoryStore } from "@reins/memory";
interface PostgresSessionStore extends SessionStore {
  prune(retention: {
    olderThanMs: number;
  }): Promise<number>;
}
interface PostgresOptions {
  url: string;
  leaseMs?: number;
  logger?: Logger;
}
interface Postgres extends Backend, AsyncDisposable {
  sessionStore: PostgresSessionStore;
  memoryStore(namespace: string): MemoryStore;
  close(): Promise<void>;
}
export declare function openPostgres({ url, leaseMs, logger }: PostgresOptions): Promise<Postgres>;
export type {
  Postgres,
  PostgresOptions,
  PostgresSessionStore,
};
