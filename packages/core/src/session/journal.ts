import { errorMessage, ReinsError } from '../errors.ts';
import type { SessionIndex, SessionLease, SessionStore } from '../ports/session-store.ts';
import type { CallRecord } from '../result.ts';
import { ENTRY_VERSION, type Entry, type EntryBody, type SessionState, type Write } from './entries.ts';
import { applyEntry, copyState, emptyState } from './fold.ts';

const FEWEST_ENTRIES_BETWEEN_SNAPSHOTS = 256;
// A snapshot costs as much as the live messages, so this ratio keeps a journal's growth linear.
const ENTRIES_PER_MESSAGE_BETWEEN_SNAPSHOTS = 4;
// What a person was told or has answered, and the start of a write, must outlive a power cut.
const DURABLE_TYPES = ['write_started', 'approval_requested', 'approval_decided', 'write_settled'];

/** One session's state, and the only way to change it. Calls to the store go one at a time, in order. */
export class Journal {
  state = emptyState();
  /** The last entry's. */
  seq = 0;
  lease: SessionLease | undefined;
  readonly store: SessionStore;
  readonly sessionId: string;
  #snapshotSeq = 0;
  #createdAt = 0;
  #holds = 0;
  #tail: Promise<unknown> | undefined;
  /** Set when an append failed: the state is then ahead of the store, and is read again before any more is written. */
  #fault: ReinsError | undefined;

  constructor(store: SessionStore, sessionId: string) {
    this.store = store;
    this.sessionId = sessionId;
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

  /** Whether a commit made now is ahead of the lease's release. */
  get isHeld(): boolean {
    return this.lease !== undefined && this.#holds > 0;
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
    const approvalsBefore = this.state.approvals.length;
    const entries = bodies.map((body) => this.#apply(body));
    if (this.#wantsSnapshot(bodies)) entries.push(this.#apply({ type: 'snapshot', state: copyState(this.state) }));
    const endsApproval = this.state.approvals.length < approvalsBefore;
    const durable = endsApproval || bodies.some(({ type }) => DURABLE_TYPES.includes(type));
    const batch = { expectedSeq, entries, index: this.index(), durable };
    await this.#inOrder(async () => {
      if (this.#fault) throw this.#fault;
      try {
        await this.store.append(lease, batch);
      } catch (error) {
        this.#fault = storeFault(error);
        throw this.#fault;
      }
    });
  }

  index(): SessionIndex {
    const { main, approvals, writes } = this.state;
    return {
      status: statusOf(main),
      snapshotSeq: this.#snapshotSeq,
      approvals: approvals.filter(({ decision }) => !decision).map(({ scope, ...approval }) => approval),
      writes: writes.filter((write) => write.unknown).map(toCallRecord),
      startedWrites: writes.filter((write) => !write.unknown).map(toCallRecord),
    };
  }

  #apply(body: EntryBody): Entry {
    const entry: Entry = { v: ENTRY_VERSION, seq: this.seq + 1, time: Date.now(), ...body };
    this.#fold(entry);
    return entry;
  }

  #fold(entry: Entry): void {
    applyEntry(this.state, entry);
    this.seq = entry.seq;
    if (entry.seq === 1) this.#createdAt = entry.time;
    if (entry.type === 'snapshot') this.#snapshotSeq = entry.seq;
  }

  #wantsSnapshot(bodies: EntryBody[]): boolean {
    if (bodies.some(({ type, scope }) => !scope && (type === 'compacted' || type === 'cleared'))) return true;
    const since = this.seq - this.#snapshotSeq;
    if (since < FEWEST_ENTRIES_BETWEEN_SNAPSHOTS) return false;
    const conversations = [this.state.main, ...Object.values(this.state.children)];
    const live = conversations.reduce((count, { messages }) => count + messages.length, 0);
    return since > live * ENTRIES_PER_MESSAGE_BETWEEN_SNAPSHOTS;
  }

  async #acquire(): Promise<void> {
    if (this.lease && this.#fault) throw this.#fault;
    if (this.lease) return;
    const lease = await this.store.acquire(this.sessionId).catch(throwStoreFault);
    try {
      await this.#catchUp();
      this.lease = lease;
    } catch (error) {
      await lease.release().catch(() => {});
      throw error;
    }
  }

  async #releaseIfUnused(): Promise<void> {
    const { lease } = this;
    if (this.#holds > 0 || !lease) return;
    this.lease = undefined;
    // The work is done and on record. A lease that cannot be given back ends with its owner or its time.
    await lease.release().catch(() => {});
    if (this.#fault) await this.#catchUp().catch(() => {});
  }

  async #catchUp(): Promise<boolean> {
    const info = await this.store.info(this.sessionId).catch(throwStoreFault);
    const isStale = this.#fault || !info || info.seq < this.seq || info.createdAt !== this.#createdAt;
    const known = isStale ? 0 : this.seq;
    const after = Math.max(known, (info?.snapshotSeq ?? 0) - 1);
    const hasNews = info && info.seq > known;
    // No further than `info` went: a write of an owner that came since would pass for one that nobody attends.
    const entries = hasNews
      ? await this.store.read(this.sessionId, { after, limit: info.seq - after }).catch(throwStoreFault)
      : [];
    if (isStale && this.seq > 0) {
      this.state = emptyState();
      this.seq = this.#snapshotSeq = 0;
    }
    for (const entry of entries) this.#fold(entry as Entry);
    this.#createdAt = info?.createdAt ?? 0;
    this.#fault = undefined;
    return info?.held ?? false;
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

function statusOf({ turn }: SessionState['main']): SessionIndex['status'] {
  if (turn && !turn.ending) return 'running';
  return turn?.ending?.status === 'suspended' ? 'suspended' : 'idle';
}

export const NO_RESULT_RECORDED = 'It started, and no result was recorded.';

function toCallRecord({ callId, name, arguments: args, unknown }: Write): CallRecord {
  return { callId, name, arguments: args, reason: unknown ?? NO_RESULT_RECORDED };
}

function storeFault(cause: unknown): ReinsError {
  if (cause instanceof ReinsError && cause.code === 'session_conflict') return cause;
  return new ReinsError('store_failed', `The session store failed: ${errorMessage(cause)}`, { cause });
}

function throwStoreFault(cause: unknown): never {
  throw storeFault(cause);
}
