import {
  ConfigError,
  type JournalBatch,
  type JournalEntry,
  ReinsError,
  type SessionInfo,
  type SessionLease,
  type SessionQuery,
  type SessionStore,
} from '@reins/core';
import { describeSqliteFault, openSqlite } from '@reins/node-kit';
import type { Database } from 'better-sqlite3';
import { sqliteDriver } from './driver.ts';
import { GroupCommit } from './group-commit.ts';
import { Owners } from './owners.ts';
import { prepareStatements, SESSIONS_FORMAT, type SessionRow } from './tables.ts';

export interface SqliteSessionStore extends SessionStore, Disposable {
  isDead(owner: string): Promise<boolean>;
  /** Erases the idle sessions that have not changed for this long and wait for nothing. Resolves to their number. */
  prune(retention: { olderThanMs: number }): Promise<number>;
  /** Frees the sessions that this store still holds. Safe to repeat. */
  close(): void;
}

const NO_LIMIT = -1;
const PRUNED_AT_ONCE = 100;

/** Journals in one SQLite file, which any number of processes on one machine can share. */
export function sqliteSessionStore(path: string): SqliteSessionStore {
  return new SqliteStore(path);
}

class SqliteStore implements SqliteSessionStore {
  readonly #path: string;
  readonly #database: Database;
  readonly #sql: ReturnType<typeof prepareStatements>;
  readonly #commits: GroupCommit;
  readonly #owners: Owners;
  readonly #leases = new Map<string, SessionLease>();

  constructor(path: string) {
    this.#path = path;
    this.#database = openSqlite(sqliteDriver(), path, SESSIONS_FORMAT);
    this.#database.exec('PRAGMA secure_delete = ON; PRAGMA fullfsync = ON; PRAGMA cache_size = -4000');
    this.#sql = prepareStatements(this.#database);
    this.#commits = new GroupCommit(this.#database);
    this.#owners = new Owners(path);
  }

  async acquire(sessionId: string): Promise<SessionLease> {
    const lease: SessionLease = { sessionId, owner: this.#owners.self, release: () => this.#release(lease) };
    try {
      await this.#write(() => {
        this.#owners.enter();
        this.#requireFree(sessionId);
        this.#sql.takeLease.run(sessionId, lease.owner);
        this.#leases.set(sessionId, lease);
      });
    } catch (error) {
      this.#forget(lease);
      throw error;
    }
    return lease;
  }

  append(lease: SessionLease, { expectedSeq, entries, index, durable }: JournalBatch): Promise<void> {
    const { sessionId } = lease;
    const work = () => {
      if (this.#leases.get(sessionId) !== lease || this.#sql.holder.get(sessionId) !== lease.owner) {
        throw conflict(sessionId, 'is no longer held by this run');
      }
      const lastSeq = this.#sql.lastSeq.get(sessionId) ?? 0;
      if (lastSeq !== expectedSeq) throw conflict(sessionId, `is at entry ${lastSeq}, not ${expectedSeq}`);
      const seq = expectedSeq + entries.length;
      if (seq === 0) return;
      const key = this.#sql.saveSession.get({
        sessionId,
        seq,
        firstTime: entries[0]?.time ?? null,
        lastTime: entries.at(-1)?.time ?? null,
        status: index.status,
        pending: Math.sign(index.approvals.length + index.writes.length + index.startedWrites.length),
        index: JSON.stringify(index),
      });
      for (const entry of entries) this.#sql.addEntry.run(key, entry.seq, JSON.stringify(entry));
    };
    return this.#write(work, { durable });
  }

  read(sessionId: string, { after = 0, limit = NO_LIMIT } = {}): Promise<JournalEntry[]> {
    return this.#use(() => this.#sql.entries.all(sessionId, after, rowLimit(limit)).map((json) => JSON.parse(json)));
  }

  info(sessionId: string): Promise<SessionInfo | undefined> {
    return this.#use(() => this.#describe(this.#sql.session.all(sessionId))[0]);
  }

  list(query: SessionQuery = {}): Promise<SessionInfo[]> {
    return this.#page(query.status ? 'withStatus' : 'all', query);
  }

  pending(query: SessionQuery = {}): Promise<SessionInfo[]> {
    return this.#page('pending', query);
  }

  async delete(sessionId: string): Promise<void> {
    await this.#write(() => this.#erase(sessionId), { durable: true });
    await this.#emptyLog();
  }

  async prune({ olderThanMs }: { olderThanMs: number }): Promise<number> {
    if (!(olderThanMs >= 0)) throw new ConfigError(`olderThanMs must be 0 or more, and is ${olderThanMs}.`);
    const page = { after: '', time: Date.now() - olderThanMs, limit: PRUNED_AT_ONCE };
    let [erased, more] = [0, true];
    while (more) {
      await this.#write(() => {
        const settled = this.#describe(this.#sql.settledBefore.all(page));
        for (const { sessionId, held } of settled) {
          page.after = sessionId;
          if (held) continue;
          this.#erase(sessionId);
          erased += 1;
        }
        more = settled.length === PRUNED_AT_ONCE;
      });
    }
    if (erased) await this.#emptyLog();
    return erased;
  }

  async isDead(owner: string): Promise<boolean> {
    return this.#owners.isDead(owner);
  }

  close(): void {
    if (!this.#database.open) return;
    try {
      this.#commits.flush();
      if (this.#leases.size) this.#sql.dropLeasesOf.run(this.#owners.self);
    } finally {
      this.#leases.clear();
      this.#database.close();
      this.#owners.leave();
    }
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async #release(lease: SessionLease): Promise<void> {
    if (this.#leases.get(lease.sessionId) !== lease) return;
    try {
      await this.#write(() => {
        if (this.#forget(lease)) this.#sql.dropLease.run(lease.sessionId, lease.owner);
      });
    } finally {
      this.#forget(lease);
    }
  }

  #forget(lease: SessionLease): boolean {
    return this.#leases.get(lease.sessionId) === lease && this.#leases.delete(lease.sessionId);
  }

  /** A row in this store's name with no lease behind it is a release that could not be written. */
  #isHeld(sessionId: string, owner: string | null | undefined): boolean {
    if (!owner) return false;
    return owner === this.#owners.self ? this.#leases.has(sessionId) : !this.#owners.isDead(owner);
  }

  #requireFree(sessionId: string): void {
    const owner = this.#sql.holder.get(sessionId);
    if (!owner) return;
    if (this.#isHeld(sessionId, owner)) {
      throw conflict(sessionId, `is held by a run in process ${Number.parseInt(owner, 10)}. Wait until that run ends`);
    }
    this.#sql.dropLease.run(sessionId, owner);
  }

  #erase(sessionId: string): void {
    this.#requireFree(sessionId);
    this.#sql.deleteSession.run(sessionId);
  }

  /** Erased text would otherwise stay readable in the write-ahead log. */
  async #emptyLog(): Promise<void> {
    await this.#use(() => this.#database.pragma('wal_checkpoint(TRUNCATE)'));
  }

  #page(statement: 'all' | 'withStatus' | 'pending', query: SessionQuery): Promise<SessionInfo[]> {
    const { prefix = '', after = '', status = null, limit = NO_LIMIT } = query;
    return this.#use(() => this.#describe(this.#sql[statement].all({ prefix, after, status, limit: rowLimit(limit) })));
  }

  #describe(rows: SessionRow[]): SessionInfo[] {
    return rows.map(({ index, owner, ...row }) => ({
      ...JSON.parse(index),
      ...row,
      held: this.#isHeld(row.sessionId, owner),
    }));
  }

  #write(work: () => void, options?: { durable: boolean }): Promise<void> {
    return this.#use(() => this.#commits.write(work, options));
  }

  async #use<T>(work: () => T | Promise<T>): Promise<T> {
    if (!this.#database.open) throw new ReinsError('store_failed', `The session store ${this.#path} is closed.`);
    try {
      return await work();
    } catch (cause) {
      if (cause instanceof ReinsError) throw cause;
      throw new ReinsError('store_failed', describeSqliteFault(cause, this.#path, SESSIONS_FORMAT.kind), { cause });
    }
  }
}

function rowLimit(limit: number): number {
  return Number.isFinite(limit) ? limit : NO_LIMIT;
}

function conflict(sessionId: string, state: string): ReinsError {
  return new ReinsError('session_conflict', `Session ${sessionId} ${state}.`);
}
