import { setTimeout as sleep } from 'node:timers/promises';
import { type Pending, pendingOf, ReinsError, type SessionLease } from '@reins/core';
import { ApiError } from '../api-error.ts';
import type { Host } from '../host.ts';
import { announceChange } from '../live/changes.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import { Projector } from './projector.ts';

const TRIES = 50;
const RETRY_MS = 100;

export const isConflict = (error: unknown) => error instanceof ReinsError && error.code === 'session_conflict';

/** A worker lets go of the session a moment after its last run has ended. */
async function onceFree<Value>(work: () => Promise<Value>): Promise<Value> {
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!isConflict(error)) throw error;
      await sleep(RETRY_MS);
    }
  }
  throw new ApiError('session_busy', 'The session is still at work. Try again when its runs have ended.');
}

/** Projects a session's journal to its end, and says how the session stands. */
export async function projectToEnd(host: Host, { sessionId: key }: SessionLease) {
  const info = await host.backend.sessionStore.info(key);
  await new Projector(host, key).catchUp(await host.records.projectedSeq(key), info);
  return info;
}

/** Erases a session under its lease, so that nothing can happen in it after `beforeErase` has seen what is pending. */
export async function eraseSession(
  host: Host,
  { key, tenant }: SessionRecord,
  beforeErase?: (pending: Pending) => Promise<void>,
): Promise<void> {
  const { sessionStore } = host.backend;
  const lease = await onceFree(() => sessionStore.acquire(key));
  try {
    const info = await projectToEnd(host, lease);
    await beforeErase?.(info ? pendingOf({ ...info, held: false }) : { approvals: [], writes: [] });
    await sessionStore.deleteHeld?.(lease);
    await host.records.deleteSession(key);
  } finally {
    await lease.release();
    // A run that was accepted meanwhile has found the session held.
    host.dispatcher.wake(key);
  }
  if (!sessionStore.deleteHeld) await onceFree(() => sessionStore.delete(key));
  announceChange(host, tenant, key);
}
