import { ApiError, notFound } from './api-error.ts';
import type { Host } from './host.ts';
import type { Identity, SessionAction } from './options.ts';
import type { SessionRecord } from './ports/record-store.ts';
import { SESSION_ID, sessionIdOf, sessionKey } from './session-key.ts';

/** A person on a server. */
export interface Caller {
  host: Host;
  who: Identity;
}

type Owned = Pick<SessionRecord, 'key' | 'createdBy'>;

/** A host's own identities may use the name `roles` for something that is no list of names. */
export const rolesOf = ({ roles }: Identity): string[] =>
  Array.isArray(roles) ? roles.filter((role) => typeof role === 'string') : [];

/** Whether the caller may read every session of the tenant, so that none has to be looked up to decide. */
export const readsAll = ({ host, who }: Caller) => !who.ownSessions && !host.canAccess;

/** Nobody may write to or delete a session that they may not read. */
export async function mayAccess(caller: Caller, { key, createdBy }: Owned, action: SessionAction): Promise<boolean> {
  const { host, who } = caller;
  if (who.ownSessions && createdBy !== who.user) return false;
  if (!host.canAccess) return true;
  const session = { id: sessionIdOf(key), tenant: who.tenant, createdBy };
  if ((await host.canAccess(who, session, 'read')) !== true) return false;
  return action === 'read' || (await host.canAccess(who, session, action)) === true;
}

export async function mayRead(caller: Caller, key: string): Promise<boolean> {
  if (readsAll(caller)) return true;
  const session = await caller.host.backend.records.session(key);
  return session !== undefined && mayAccess(caller, session, 'read');
}

export const mayCreate = (caller: Caller) =>
  mayAccess(caller, { key: sessionKey(caller.who.tenant, crypto.randomUUID()), createdBy: caller.who.user }, 'write');

/** Finds the session with this id. One that the caller may not read is as if it did not exist. */
export async function sessionOf(call: Caller & { id: string }, action: SessionAction): Promise<SessionRecord> {
  const { host, who, id } = call;
  const session = SESSION_ID.test(id) && (await host.backend.records.session(sessionKey(who.tenant, id)));
  if (!session) throw notFound('session');
  if (await mayAccess(call, session, action)) return session;
  if (action === 'read' || !(await mayAccess(call, session, 'read'))) throw notFound('session');
  throw new ApiError('forbidden', `You may read this session, but not ${action === 'write' ? 'change' : 'delete'} it.`);
}
