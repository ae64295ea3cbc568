import type { SessionInfo, SessionStore } from '@reins/core';
import type { Host } from '../host.ts';
import type { StoredWait, WaitKind, WaitQuery } from '../ports/journal-indexes.ts';
import { tenantPrefix } from '../session-key.ts';
import { passedDeadline } from './runs.ts';

const PAGE = 250;

async function* pendingSessions(store: SessionStore, prefix?: string): AsyncGenerator<SessionInfo> {
  let after: string | undefined;
  do {
    const page = await store.pending({ prefix, after, limit: PAGE });
    yield* page;
    after = page[PAGE - 1]?.sessionId;
  } while (after);
}

function callsOf(info: SessionInfo, kind: WaitKind): { callId: string; since: number }[] {
  if (kind === 'write') {
    return [...info.writes, ...info.startedWrites].map(({ callId, startedAt = 0 }) => ({ callId, since: startedAt }));
  }
  const calls = kind === 'approval' ? info.approvals : (info.questions ?? []);
  return calls.map(({ callId, requestedAt }) => ({ callId, since: requestedAt }));
}

/** For a store that has no index of waits. It reads them all, so it gives them all at once. */
async function scanWaits(store: SessionStore, { prefix, kind, callId, after }: WaitQuery): Promise<StoredWait[]> {
  const waits: Omit<StoredWait, 'position'>[] = [];
  for await (const info of pendingSessions(store, prefix)) {
    for (const call of callsOf(info, kind)) waits.push({ sessionId: info.sessionId, ...call });
  }
  let previous: StoredWait | undefined;
  return waits
    .sort((left, right) => left.since - right.since)
    .map((wait) => {
      previous = { ...wait, position: previous?.since === wait.since ? previous.position + 1 : 1 };
      return previous;
    })
    .filter((wait) => !callId || wait.callId === callId)
    .filter(({ since, position }) => !after || (since - after.since || position - after.position) > 0);
}

function readWaits({ backend: { sessionStore } }: Host, query: WaitQuery): Promise<StoredWait[]> {
  return sessionStore.waits?.(query) ?? scanWaits(sessionStore, query);
}

/** Finds the session in which this call waits. */
export async function findWait(host: Host, tenant: string, kind: WaitKind, callId: string) {
  const [wait] = await readWaits(host, { prefix: tenantPrefix(tenant), kind, callId, limit: 1 });
  return wait && host.backend.sessionStore.info(wait.sessionId);
}

/** Lists a tenant's waits, oldest first, from the one that follows the `cursor` of an earlier one. */
export async function* listWaits(
  host: Host,
  tenant: string,
  kind: WaitKind,
  cursor = '',
): AsyncGenerator<{ info: SessionInfo; callId: string; cursor: string }> {
  const [, since, position] = /^(\d{1,15})-(\d{1,15})$/.exec(cursor) ?? [];
  let after = since ? { since: Number(since), position: Number(position) } : undefined;
  let info: SessionInfo | undefined;
  do {
    const page = await readWaits(host, { prefix: tenantPrefix(tenant), kind, after, limit: PAGE });
    for (const wait of page) {
      if (info?.sessionId !== wait.sessionId) info = await host.backend.sessionStore.info(wait.sessionId);
      if (info) yield { info, callId: wait.callId, cursor: `${wait.since}-${wait.position}` };
    }
    after = page.length === PAGE ? page.at(-1) : undefined;
  } while (after);
}

/** Lists the sessions, of any tenant, whose deadline has passed. */
export async function dueSessions({ backend: { sessionStore } }: Host, limit: number): Promise<string[]> {
  if (sessionStore.due) return sessionStore.due(Date.now(), limit);
  const due: string[] = [];
  for await (const info of pendingSessions(sessionStore)) {
    if (passedDeadline(info) !== undefined && due.push(info.sessionId) === limit) break;
  }
  return due;
}
