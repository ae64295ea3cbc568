import { setImmediate } from 'node:timers';
import type { Database, Transaction } from 'better-sqlite3';

interface Write {
  work(): void;
  durable: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Commits the writes of one turn of the event loop together, so that a thousand sessions share one lock and one
 * sync. Each write is all or nothing on its own, and none is acknowledged before the commit.
 */
export class GroupCommit {
  readonly #database: Database;
  readonly #atomically: Transaction<(work: () => void) => void>;
  #waiting: Write[] = [];

  constructor(database: Database) {
    this.#database = database;
    this.#atomically = database.transaction((work) => work());
  }

  write(work: () => void, { durable = false } = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ work, durable, resolve, reject }) === 1) setImmediate(() => this.flush());
    });
  }

  flush(): void {
    const writes = this.#waiting;
    this.#waiting = [];
    if (!writes.length) return;
    try {
      this.#commit(writes);
      for (const { resolve } of writes) resolve();
    } catch (error) {
      for (const { reject } of writes) reject(error);
    }
  }

  #commit(writes: Write[]): void {
    const durable = writes.some((write) => write.durable);
    if (durable) this.#database.exec('PRAGMA synchronous = FULL');
    try {
      this.#atomically.immediate(() => {
        for (const write of writes) this.#attempt(write);
      });
    } finally {
      if (durable) this.#database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  #attempt({ work, reject }: Write): void {
    try {
      this.#atomically(work);
    } catch (error) {
      // Some faults, such as a full disk, roll back the whole group.
      if (!this.#database.inTransaction) throw error;
      reject(error);
    }
  }
}
