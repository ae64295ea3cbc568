/** A process's handle on the jobs that it takes. */
export interface QueueWorker {
  /** Takes no more jobs, and resolves once the handlers that are running have settled. */
  stop(): Promise<void>;
}

/** How many jobs a process takes. */
interface WorkOptions {
  /** The most handlers that run at once. */
  concurrency: number;
  /** Gives the number of further jobs that the process wants now. A queue that processes share may heed it. */
  room?(): number;
}

/**
 * Hands sessions to workers. A job is only a session's key: its handler works through that session's unfinished runs
 * in the record store, in order, so a job too many is harmless. A server queues sessions only while it is busy.
 *
 * - After `enqueue(session)` resolves, a handler for that session begins at least once, in some process, and
 *   promptly. Jobs for one session that have not begun may be merged into one.
 * - One session's jobs run one at a time. Different sessions never wait for each other while a worker has room.
 * - A job may last for hours. A queue that several processes share gives the job of one that has died or stalled to
 *   another; the journal's lease fences the first, should it wake.
 * - A job whose handler rejects is delivered again, and never holds back its session for good.
 */
export interface RunQueue {
  /** Adds a job. */
  enqueue(session: string): Promise<void>;
  /** Runs up to `concurrency` handlers at once, which may be thousands. A process calls it once. */
  work(handler: (session: string) => Promise<void>, options: WorkOptions): Promise<QueueWorker>;
}
