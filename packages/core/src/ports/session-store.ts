import type { PendingApproval, PendingQuestion, PendingWrite, SessionPending } from '../result.ts';

/** One line of a journal. A store keeps it whole, as JSON, and needs to understand none of the other fields. */
export interface JournalEntry {
  /** The entry format's version. */
  v: number;
  /** Its place in the journal, which counts from 1 with no gaps. */
  seq: number;
  /** When it was written, in epoch milliseconds. */
  time: number;
  /** What kind of entry it is. */
  type: string;
}

/** What core knows of a session after an append. Stores keep the latest, so that nobody folds a journal to list. */
export interface SessionIndex {
  /** Whether a turn is under way or waits. `running` with no holder is a turn that a crash cut short. */
  status: 'idle' | 'running' | 'suspended';
  /** The entry from which the state can be folded; 0 for the beginning. */
  snapshotSeq: number;
  /** The calls that wait for approval. */
  approvals: PendingApproval[];
  /** The writes whose outcome has been recorded as unknown. */
  writes: PendingWrite[];
  /** The writes that have started and have no result yet. */
  startedWrites: PendingWrite[];
  /** The questions that wait for an answer. It is left out when there are none. */
  questions?: PendingQuestion[];
  /** The next time at which a wait becomes overdue or expires, in epoch milliseconds. `resume()` then acts on it. */
  deadline?: number;
}

/** What a store knows of a session without reading its journal. */
export interface SessionInfo extends SessionIndex {
  /** The session's id. */
  sessionId: string;
  /** The `seq` of the last entry. */
  seq: number;
  /** The `time` of the first entry. */
  createdAt: number;
  /** The `time` of the last entry. */
  updatedAt: number;
  /** Whether a live owner holds it. */
  held: boolean;
}

/** The right to append to one session. A session has at most one live lease. */
export interface SessionLease {
  /** The session's id. */
  readonly sessionId: string;
  /** Names the holder to `isDead`. It is journalled with each write. */
  readonly owner: string;
  /** Aborts when the store learns that the lease is lost. */
  readonly signal?: AbortSignal;
  /** Gives the lease back. It is safe to repeat, and never frees another holder's lease. */
  release(): Promise<void>;
}

/** Entries that a store appends together or not at all. */
export interface JournalBatch {
  /** The last `seq` that the writer has seen; 0 for a new session. */
  expectedSeq: number;
  /** The entries, in order. */
  entries: readonly JournalEntry[];
  /** The session's index once they are appended. */
  index: SessionIndex;
  /** Whether the batch must survive a power cut. Any other batch must survive the death of the process. */
  durable: boolean;
}

/** Which sessions to list. */
export interface SessionQuery {
  /** Only ids that begin with this text, taken literally. */
  prefix?: string;
  /** Only sessions with this status. */
  status?: SessionIndex['status'];
  /** Only ids that sort after this one. */
  after?: string;
  /** The most sessions to give. */
  limit?: number;
}

/**
 * Where sessions' journals are kept. A session exists from its first entry. A conflict is a `ReinsError` with the code
 * `session_conflict`.
 */
export interface SessionStore {
  /** Takes a session's lease. It conflicts while a live owner holds the session, in this process or another. */
  acquire(sessionId: string): Promise<SessionLease>;
  /** Appends a whole batch or none of it. It conflicts when the lease is lost or `expectedSeq` is not the last `seq`. */
  append(lease: SessionLease, batch: JournalBatch): Promise<void>;
  /** Reads entries in order, from the one that follows `after`. */
  read(sessionId: string, range?: { after?: number; limit?: number }): Promise<JournalEntry[]>;
  /** Describes one session, or gives `undefined` if it does not exist. */
  info(sessionId: string): Promise<SessionInfo | undefined>;
  /** Lists sessions in the order of their ids. */
  list(query?: SessionQuery): Promise<SessionInfo[]>;
  /** Lists the sessions whose index holds an approval, a question or a write. */
  pending(query?: SessionQuery): Promise<SessionInfo[]>;
  /** Erases the session. It conflicts while it is held. */
  delete(sessionId: string): Promise<void>;
  /** Says whether there is proof that the owner's process has ended. A lease that ran out is no proof. */
  isDead?(owner: string): Promise<boolean>;
}

/** What a session waits for from a person. A started write is unknown once nobody holds the session. */
export function pendingOf(info: SessionIndex & Pick<SessionInfo, 'held'>): SessionPending {
  const now = Date.now();
  const isOpen = ({ expiresAt }: { expiresAt: number | null }) => expiresAt === null || expiresAt > now;
  const pending = {
    approvals: info.approvals.filter(isOpen).map((approval) => ({ rules: [], needs: [], answers: [], ...approval })),
    writes: info.held ? info.writes : [...info.writes, ...info.startedWrites],
    questions: info.questions?.filter(isOpen) ?? [],
  };
  // A program that compares the whole value with `{ approvals: [], writes: [] }` must still find them equal.
  return pending.questions.length ? pending : Object.defineProperty(pending, 'questions', { enumerable: false });
}
