import type { JsonObject } from '@reins/core';

export interface NewSession {
  /** Unique over all tenants, and also the id of the session's journal. */
  key: string;
  tenant: string;
  createdBy: string;
  /** Epoch milliseconds, like every time here. */
  createdAt: number;
}

export interface SessionRecord extends NewSession {
  /** The first `title` that a run brought; empty until then. */
  title: string;
  /** The `seq` of the last event that was ever stored, pruned or not; 0 before the first. */
  lastEventSeq: number;
}

/** Anything asked of a session is a run: an input, an answer to an approval, a cancel, the settling of a write. */
export interface NewRun {
  id: string;
  /** The session's `key`. */
  session: string;
  tenant: string;
  /** Unique within the tenant. It makes a retried request harmless, and lets the first answer to an approval win. */
  idempotencyKey?: string;
  request: JsonObject;
  createdAt: number;
}

export interface RunRecord extends NewRun {
  /** How often it has been started; 0 while it waits. */
  attempt: number;
  /** Set once, when it ends. A run without one is unfinished. */
  result?: JsonObject;
}

export interface Admission {
  /** Becomes the session's title, if it has none. */
  title?: string;
  /** For a run in a session that has no unfinished run: refuse it if this many of the tenant's sessions have one. */
  maxConcurrent?: number;
  /**
   * For a run in a session that has an unfinished run: refuse it if this many already wait behind another. That is
   * the count of the tenant's unfinished runs, less the count of the sessions that they are in.
   */
  maxQueued?: number;
}

export type AdmissionResult =
  /** A `duplicate` gives the run that already has this `idempotencyKey`, whatever the limits say. */
  | { outcome: 'added' | 'duplicate'; run: RunRecord }
  | { outcome: 'no_session' | 'too_many_concurrent' | 'too_many_queued' };

export interface TenantUsage {
  inputTokens: number;
  outputTokens: number;
}

export interface RunProgress {
  runId: string;
  /** What `startRun` gave. */
  attempt: number;
  time: number;
  /** Appended to the events of the run's session. May be empty. */
  events: readonly JsonObject[];
  /** Added to the tenant's usage in that period. */
  spent?: TenantUsage & { period: string };
  /** Ends the run. */
  result?: JsonObject;
}

export interface StoredEvent {
  /** Counts from 1 in each session, with no gaps. A reader never sees one before all lower ones can be seen. */
  seq: number;
  event: JsonObject;
}

/**
 * What the server knows beside the journals. Each method is atomic, also between processes, and what it wrote
 * survives the death of the process. A `JsonObject` is opaque and comes back whole: its strings may hold U+0000 and
 * lone surrogates. No other string does.
 */
export interface RecordStore {
  /** Does nothing when the key is taken. */
  addSession(session: NewSession): Promise<void>;
  session(key: string): Promise<SessionRecord | undefined>;
  /** Newest first: by `createdAt`, then by `key`, both falling. `after` is the last session of the page before. */
  sessions(
    tenant: string,
    page: { limit: number; after?: Pick<NewSession, 'createdAt' | 'key'> },
  ): Promise<SessionRecord[]>;
  /** Erases the session with its runs and events. The tenant's usage stays. */
  deleteSession(key: string): Promise<void>;

  addRun(run: NewRun, admission?: Admission): Promise<AdmissionResult>;
  run(id: string): Promise<RunRecord | undefined>;
  runByKey(tenant: string, idempotencyKey: string): Promise<RunRecord | undefined>;
  /** In the order in which they were added, whatever their `createdAt`. */
  unfinishedRuns(session: string): Promise<RunRecord[]>;
  /** The key of each session, of any tenant, that has an unfinished run created at or before this time. */
  busySessions(time: number): Promise<string[]>;
  /** Adds one to `attempt` and gives the new value; `undefined` when the run has ended or is gone. */
  startRun(id: string): Promise<number | undefined>;
  /**
   * Stores all of it and gives the session's `lastEventSeq`. When the run has ended, is gone, or has been started
   * again since, it stores nothing and gives `undefined`: that fences a worker that wakes after a takeover.
   */
  recordProgress(progress: RunProgress): Promise<number | undefined>;

  /** In order, from the event that follows `after`. */
  events(session: string, range: { after: number; limit: number }): Promise<StoredEvent[]>;
  /** Zeros when nothing was spent. */
  usage(tenant: string, period: string): Promise<TenantUsage>;
  /** Erases the events, and the ended runs, whose progress `time` is before this one. */
  prune(before: number): Promise<void>;
}
