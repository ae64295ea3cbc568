import { errorMessage, ReinsError } from '@reins/core';
import type { Host } from '../host.ts';
import { nextRun, readRun } from './runs.ts';
import { SessionWorker } from './session-worker.ts';

const SWEEP_MS = 3000;
const ENQUEUED_WITHIN_MS = 1000;
const PRUNE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Takes sessions from the queue, and queues those whose job was lost: to a crash, or between two stores. */
export async function startDispatcher(host: Host) {
  const { sessionStore, records, queue } = host.backend;
  const active = new Map<string, SessionWorker>();

  async function work(session: string): Promise<void> {
    if (host.draining.aborted || active.has(session)) return;
    const worker = new SessionWorker(host, session);
    active.set(session, worker);
    host.metrics.activeSessions.inc();
    try {
      await worker.work();
    } catch (error) {
      // The holder sees the same runs, and should it die, the sweep does.
      if (error instanceof ReinsError && error.code === 'session_conflict') return;
      if (host.stopped.aborted) return;
      host.logger.warn('Work on a session stopped, and will be tried again.', { session, error: errorMessage(error) });
      throw error;
    } finally {
      active.delete(session);
      host.metrics.activeSessions.dec();
    }
  }

  async function revive(session: string): Promise<void> {
    const worker = active.get(session);
    if (worker) return worker.checkInbox();
    const info = await sessionStore.info(session);
    if (info?.held) return;
    if (nextRun((await records.unfinishedRuns(session)).map(readRun), info)) await queue.enqueue(session);
  }

  const warn = (chore: string) => (error: unknown) => {
    if (!host.draining.aborted) host.logger.warn(`Could not ${chore}.`, { error: errorMessage(error) });
  };

  async function sweep(age: number): Promise<void> {
    for (const session of await records.busySessions(Date.now() - age)) {
      if (!host.draining.aborted) await revive(session).catch(warn('take up unfinished runs'));
    }
  }

  function repeat(chore: string, ms: number, task: () => Promise<void>): void {
    const timer = setTimeout(async () => {
      if (host.draining.aborted) return;
      await task().catch(warn(chore));
      timer.refresh();
    }, ms).unref();
  }

  async function prune(): Promise<void> {
    await records.prune(Math.max(0, Math.round(Date.now() - host.limits.retentionDays * DAY_MS)));
  }

  await prune();
  await sweep(0);
  const queueWorker = await queue.work(work, { concurrency: host.limits.workers });
  repeat('look for unfinished runs', SWEEP_MS, () => sweep(ENQUEUED_WITHIN_MS));
  repeat('prune old events', PRUNE_MS, prune);
  return queueWorker;
}
