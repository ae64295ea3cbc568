import type { Activity } from '../audit.ts';
import { errorMessage, ReinsError } from '../errors.ts';
import type { SessionIndex, SessionInfo, SessionLease, SessionStore } from '../ports/session-store.ts';
import { applyAndProject } from './activity.ts';
import { CallLog } from './call-log.ts';
import type { Entry, EntryBody } from './entries.ts';
import { applyEntry, emptyState, isStartingPoint, snapshotOf } from './fold.ts';
import { indexOf } from './session-index.ts';
import { versionOf } from './versions.ts';

const FEWEST_ENTRIES_BETWEEN_SNAPSHOTS = 256;
// A snapshot costs as much as the live messages and the executions' ids, so these ratios keep a journal's growth linear.
const ENTRIES_PER_MESSAGE_BETWEEN_SNAPSHOTS = 4;
const ENTRIES_PER_EXECUTION_BETWEEN_SNAPSHOTS = 0.25;
// What a person was told or has answered, and the start of a write, must outlive a power cut.
const DURABLE_TYPES = new Set<EntryBody['type']>([
  'write_started',
  'write_settled',
  'approval_requested',
  'approval_answered',
  'approval_decided',
  'approval_overdue',
  'question_asked',
  'question_answered',
  'mode_changed',
]);

/** Whoever wants the facts in the entries as they are stored. They are worked out only while it does. */
export interface ActivityListener {
  readonly wantsActivity: boolean;
  onActivity(activity: Activity[], range: { after: number; seq: number }): void;
}

interface KnownCalls {
  log: Promise<CallLog>;
  /** The entries that the log has yet to take in. */
  backlog: Entry[];
}

/** One session's state, and the only way to change it. Calls to the store go one at a time, in order. */
export class Journal {
  state = emptyState();
  /** The last entry's. */
  seq = 0;
  lease: SessionLease | undefined;
  readonly store: SessionStore;
  readonly sessionId: string;
  readonly #listener: ActivityListener;
  #snapshotSeq = 0;
  #createdAt = 0;
  #holds = 0;
  #isLeaseBorrowed = false;
  #tail: Promise<unknown> | undefined;
  /** Set when an append failed: the state is then ahead of the store, and is read again before any more is written. */
  #fault: ReinsError | undefined;
  #calls: KnownCalls | undefined;
  /** Between holds the garbage collector may take them, so that an idle session stays small. */
  #idleCalls: WeakRef<KnownCalls> | undefined;

  constructor(store: SessionStore, sessionId: string, listener: ActivityListener) {
    this.store = store;
    this.sessionId = sessionId;
    this.#listener = listener;
  }

  /** Runs `work` as the session's owner, on its latest state. Holds nest and overlap, and share one lease. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    this.#holds++;
    try {
      await this.#inOrder(() => this.#acquire());
      return await work();
    } finally {
      this.#holds--;
      await this.#inOrder(() => this.#releaseIfUnused());
    }
  }

  /** From now on works under a lease that somebody else holds, and will release. */
  borrow(lease: SessionLease, known?: { info: SessionInfo | undefined }): Promise<void> {
    return this.#inOrder(async () => {
      await this.#catchUp(known);
      this.lease = lease;
      this.#isLeaseBorrowed = true;
    });
  }

  /** Reads what other owners have written. Resolves to whether one of them holds the session now. */
  refresh(): Promise<boolean> {
    return this.#inOrder(async () => !this.lease && this.#catchUp());
  }

  /** Changes the state at once, and resolves when the store has all the entries, or none of them. */
  async commit(...bodies: EntryBody[]): Promise<void> {
    const { lease } = this;
    if (this.#fault || !lease)
      throw this.#fault ?? new ReinsError('session_conflict', 'The session is no longer held.');
    const expectedSeq = this.seq;
    const waitsBefore = this.state.waits.length;
    const activity = this.#listener.wantsActivity ? [] : undefined;
    const entries = bodies.map((body) => this.#apply(body, activity));
    if (this.#wantsSnapshot(bodies)) entries.push(this.#apply(snapshotOf(this.state)));
    const durable = this.state.waits.length < waitsBefore || bodies.some(({ type }) => DURABLE_TYPES.has(type));
    const batch = { expectedSeq, entries, index: this.index(), durable };
    await this.#inOrder(async () => {
      if (this.#fault) throw this.#fault;
      try {
        await this.store.append(lease, batch);
      } catch (error) {
        this.#fault = storeFault(error);
        throw this.#fault;
      }
      if (activity) this.#listener.onActivity(activity, { after: expectedSeq, seq: expectedSeq + entries.length });
    });
  }

  /** A commit for code that may run in a turn or between two. */
  commitAnyTime(entry: EntryBody): Promise<void> {
    return this.lease && this.#holds > 0 ? this.commit(entry) : this.holding(() => this.commit(entry));
  }

  index(): SessionIndex {
    return indexOf(this.state, this.#snapshotSeq);
  }

  /** The calls since the last clear. They are read from the store only if they are no longer at hand. */
  async calls(): Promise<CallLog> {
    const calls = this.#calls ?? { log: this.#readCalls(), backlog: [] };
    if (this.lease) this.#calls = calls;
    const log = await calls.log.catch((error) => {
      this.#calls = undefined;
      throw storeFault(error);
    });
    for (const entry of calls.backlog.splice(0)) log.add(entry);
    return log;
  }

  #readCalls(): Promise<CallLog> {
    const after = this.state.clearedSeq;
    const limit = this.seq - after;
    return this.#inOrder(async () => {
      const log = new CallLog();
      for (const entry of limit ? await this.#read(after, limit) : []) log.add(entry);
      return log;
    });
  }

  #apply(body: EntryBody, activity?: Activity[]): Entry {
    const entry: Entry = { v: versionOf(body), seq: this.seq + 1, time: Date.now(), ...body };
    if (activity) activity.push(...applyAndProject(this.state, entry, this));
    else applyEntry(this.state, entry);
    this.#advanceTo(entry);
    this.#calls?.backlog.push(entry);
    return entry;
  }

  #advanceTo(entry: Entry): void {
    this.seq = entry.seq;
    if (entry.seq === 1) this.#createdAt = entry.time;
    if (isStartingPoint(entry)) this.#snapshotSeq = entry.seq;
  }

  #wantsSnapshot(bodies: EntryBody[]): boolean {
    if (bodies.some(({ type, scope }) => !scope && (type === 'compacted' || type === 'cleared'))) return true;
    const since = this.seq - this.#snapshotSeq;
    if (since < FEWEST_ENTRIES_BETWEEN_SNAPSHOTS) return false;
    const { main, children, executions } = this.state;
    const live = [main, ...Object.values(children)].reduce((count, { messages }) => count + messages.length, 0);
    return (
      since > live * ENTRIES_PER_MESSAGE_BETWEEN_SNAPSHOTS + executions.length * ENTRIES_PER_EXECUTION_BETWEEN_SNAPSHOTS
    );
  }

  async #acquire(): Promise<void> {
    if (this.lease && this.#fault) throw this.#fault;
    if (this.lease) return;
    const lease = await this.store.acquire(this.sessionId).catch(throwStoreFault);
    try {
      await this.#catchUp();
      this.lease = lease;
      this.#calls = this.#idleCalls?.deref();
      this.#idleCalls = undefined;
    } catch (error) {
      await lease.release().catch(() => {});
      throw error;
    }
  }

  async #releaseIfUnused(): Promise<void> {
    const { lease } = this;
    if (this.#holds > 0 || !lease) return;
    if (!this.#isLeaseBorrowed) {
      this.#idleCalls = this.#calls && new WeakRef(this.#calls);
      this.#calls = undefined;
      this.lease = undefined;
      // The work is done and on record. A lease that cannot be given back ends with its owner or its time.
      await lease.release().catch(() => {});
    }
    if (this.#fault) await this.#catchUp().catch(() => {});
  }

  async #catchUp(known?: { info: SessionInfo | undefined }): Promise<boolean> {
    const info = known ? known.info : await this.store.info(this.sessionId).catch(throwStoreFault);
    const isStale = this.#fault || !info || info.seq < this.seq || info.createdAt !== this.#createdAt;
    const seen = isStale ? 0 : this.seq;
    const entries = info && info.seq > seen ? await this.#readNews(seen, info).catch(throwStoreFault) : [];
    if (isStale || entries.length) this.#calls = this.#idleCalls = undefined;
    if (isStale && this.seq > 0) {
      this.state = emptyState();
      this.seq = this.#snapshotSeq = 0;
    }
    for (const entry of entries) {
      applyEntry(this.state, entry);
      this.#advanceTo(entry);
    }
    this.#createdAt = info?.createdAt ?? 0;
    this.#fault = undefined;
    return info?.held ?? false;
  }

  /** Reads no further than `info` went: the write of an owner that came since would pass for one that nobody runs. */
  async #readNews(seen: number, { seq, snapshotSeq }: SessionInfo): Promise<Entry[]> {
    const after = Math.max(seen, snapshotSeq - 1);
    const entries = await this.#read(after, seq - after);
    if (after === seen || isStartingPoint(entries[0])) return entries;
    return [...(await this.#read(seen, after - seen)), ...entries];
  }

  #read(after: number, limit: number): Promise<Entry[]> {
    return this.store.read(this.sessionId, { after, limit }) as Promise<Entry[]>;
  }

  #inOrder<T>(task: () => Promise<T>): Promise<T> {
    const done = this.#tail ? this.#tail.then(task) : task();
    const forget = () => {
      if (this.#tail === tail) this.#tail = undefined;
    };
    const tail: Promise<void> = done.then(forget, forget);
    this.#tail = tail;
    return done;
  }
}

function storeFault(cause: unknown): ReinsError {
  if (cause instanceof ReinsError && cause.code === 'session_conflict') return cause;
  return new ReinsError('store_failed', `The session store failed: ${errorMessage(cause)}`, { cause });
}

function throwStoreFault(cause: unknown): never {
  throw storeFault(cause);
}
