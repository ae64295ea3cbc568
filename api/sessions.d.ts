import { Agent, Logger, SessionStore, Usage } from "@reins/core";
interface Checkpoint {
  id: string;
  root: string;
  createdAt: number;
  summary: string;
  usage: Usage;
}
interface CheckpointStore {
  save(agent: Pick<Agent, 'root' | 'summarize'>): Promise<Checkpoint>;
  list(): Promise<Checkpoint[]>;
  restore(agent: Pick<Agent, 'root' | 'restore'>, id?: string): Promise<Checkpoint>;
  delete(id: string): Promise<void>;
}
export declare function createCheckpointStore(options: {
  directory: string;
  root: string;
  logger?: Logger;
}): CheckpointStore;
interface SqliteSessionStore extends SessionStore, Disposable {
  isDead(owner: string): Promise<boolean>;
  prune(retention: {
    olderThanMs: number;
  }): Promise<number>;
  close(): void;
}
export declare function sqliteSessionStore(path: string): SqliteSessionStore;
export type {
  Checkpoint,
  CheckpointStore,
  SqliteSessionStore,
};
