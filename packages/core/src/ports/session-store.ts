import type { CallRecord, Pending, PendingApproval } from '../result.ts';

/** One line of a journal. A store keeps it whole, as JSON, and needs to understand none of the other fields. */
export interface JournalEntry {
  /** The entry format's version. */
  v: number;
  /** Counts from 1, with no gaps. */
  seq: number;
  /** Epoch milliseconds. */
  time: number;
  type: string;
}

/** What core knows of a session after an append. Stores keep the latest, so that nobody folds a journal to list. */
export interface SessionIndex {
  /** `running` with no holder is a turn that a crash cut short. */
  status: 'idle' | 'running' | 'suspended';
  /** The entry from which the state can be folded; 0 for the beginning. */
  snapshotSeq: number;
  approvals: PendingApproval[];
  /** Writes whose outcome has been recorded as unknown. */
  writes: CallRecord[];
  /** Writes that have started and have no result yet. */
  startedWrites: CallRecord[];
}

export interface SessionInfo extends SessionIndex {
  sessionId: string;
  /** The last entry's. */
  seq: number;
  /** The `time` of the first and of the last entry. */
  createdAt: number;
  updatedAt: number;
  /** Whether a live owner holds it. */
  held: boolean;
}

export interface SessionLease {
  readonly sessionId: string;
  /** Names the holder to `isDead`. It is journalled with each write. */
  readonly owner: string;
  /** Aborts when the store learns that the lease is lost. */
  readonly signal?: AbortSignal;
  /** Safe to repeat. Never frees another holder's lease. */
  release(): Promise<void>;
}

export interface JournalBatch {
  /** The last `seq` that the writer has seen; 0 for a new session. */
  expectedSeq: number;
  entries: readonly JournalEntry[];
  index: SessionIndex;
  /** Must survive a power cut before `append` resolves. Any other batch must survive the death of the process. */
  durable: boolean;
}

export interface SessionQuery {
  /** Only ids that begin with this text, taken literally. */
  prefix?: string;
  status?: SessionIndex['status'];
  /** Only ids that sort after this one. */
  after?: string;
  limit?: number;
}

/** A conflict is a `ReinsError` with the code `session_conflict`. A session exists from its first entry. */
export interface SessionStore {
  /** Conflicts while a live owner holds the session, in this process or another. */
  acquire(sessionId: string): Promise<SessionLease>;
  /** All or nothing. Conflicts when the lease is no longer held or `expectedSeq` is not the last entry's. */
  append(lease: SessionLease, batch: JournalBatch): Promise<void>;
  /** In order, from the entry that follows `after`. */
  read(sessionId: string, range?: { after?: number; limit?: number }): Promise<JournalEntry[]>;
  info(sessionId: string): Promise<SessionInfo | undefined>;
  /** In the order of their ids. */
  list(query?: SessionQuery): Promise<SessionInfo[]>;
  /** Like `list`, for the sessions whose index holds an approval or a write. */
  pending(query?: SessionQuery): Promise<SessionInfo[]>;
  /** Erases the session. Conflicts while it is held. */
  delete(sessionId: string): Promise<void>;
  /** True only with proof that the owner's process has ended. A lease that ran out is no proof. */
  isDead?(owner: string): Promise<boolean>;
}

/** What a session waits for from a person. A started write is unknown once nobody holds the session. */
export function pendingOf(info: SessionIndex & { held: boolean }): Pending {
  const now = Date.now();
  return {
    approvals: info.approvals.filter(({ expiresAt }) => expiresAt === null || expiresAt > now),
    writes: info.held ? info.writes : [...info.writes, ...info.startedWrites],
  };
}
