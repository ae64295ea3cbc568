import { randomUUID } from 'node:crypto';
import { type Pending, pendingOf, readHistory, type SessionInfo } from '@reins/core';
import { z } from 'zod';
import { type Caller, mayAccess, sessionOf } from '../access.ts';
import { ApiError, notSupported } from '../api-error.ts';
import type { Host } from '../host.ts';
import { filterText } from '../inspect-agent.ts';
import { announceChange } from '../live/changes.ts';
import type { SessionAction } from '../options.ts';
import type { RunHead, SessionSearch } from '../ports/record-indexes.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import * as schemas from '../schemas.ts';
import { sessionIdOf, sessionKey } from '../session-key.ts';
import { eraseSession } from '../work/erase.ts';
import { withoutProviderData } from '../work/recorder.ts';
import { nextRun, readRun, waitsForPerson } from '../work/runs.ts';
import { type Call, json, route } from './route.ts';
import { cancelSession } from './runs.ts';
import { inboxOf } from './submit.ts';
import { APPROVALS, QUESTIONS, unanswered, WRITES } from './waiting.ts';

/** A page of messages, or a session's queued inputs, ends with the item that brings it to this size. */
const PAGE_BYTES = 1_048_576;

type Inbox = readonly RunHead[];
type Standing = Pick<schemas.SessionSummary, 'updatedAt' | 'status'>;

const listQuery = () =>
  z.object({
    q: schemas.line.optional().describe('Only sessions whose title or id holds this text, in any letter case.'),
    status: schemas.sessionStatus.optional(),
    order: z.enum(['created', 'updated']).default('created').describe('`updated` is by the latest activity.'),
    limit: schemas.count(1000, 100),
    after: schemas.cursor(/^\d{1,15}\.[\w-]{1,64}$/),
  });

function summaryOf({ key, title, createdBy, createdAt, updatedAt, status }: SessionRecord & Standing) {
  return { id: sessionIdOf(key), title, createdBy, createdAt, updatedAt, status };
}

function standingOf(session: SessionRecord, inbox: Inbox, info: SessionInfo | undefined): Standing {
  const resting = info?.status === 'suspended' ? 'suspended' : 'idle';
  return { updatedAt: info?.updatedAt ?? session.createdAt, status: nextRun(inbox, info) ? 'running' : resting };
}

/** Creates the session unless it exists, and gives it if the caller may write to it. */
export async function addSession(call: Caller, id: string): Promise<SessionRecord> {
  const { host, who } = call;
  const session = { key: sessionKey(who.tenant, id), tenant: who.tenant, createdBy: who.user, createdAt: Date.now() };
  // Somebody who could not use a session of their own must not leave one behind.
  if (await mayAccess(call, session, 'write')) await host.backend.records.addSession(session);
  else if (!(await host.backend.records.session(session.key))) {
    throw new ApiError('forbidden', 'You may not create a session.');
  }
  announceChange(host, who.tenant, session.key);
  return sessionOf({ host, who, id }, 'write');
}

/** A store without `findSessions` can still list by age. Other people's sessions are left out afterwards. */
async function findSessions({ host, who }: Caller, query: SessionSearch): Promise<(SessionRecord & Standing)[]> {
  const { records, sessionStore } = host.backend;
  if (records.findSessions) return records.findSessions(who.tenant, query);
  const { text, status, order, limit, after } = query;
  if (text || status || order !== 'created')
    throw notSupported('Searching and sorting sessions', 'records.findSessions');
  const found = await records.sessions(who.tenant, {
    limit,
    after: after && { createdAt: after.time, key: after.key },
  });
  return Promise.all(
    found.map(async (session) => {
      const [inbox, info] = await Promise.all([inboxOf(host, session.key), sessionStore.info(session.key)]);
      return { ...session, ...standingOf(session, inbox, info) };
    }),
  );
}

async function pageOfSessions(call: Call<unknown, z.infer<ReturnType<typeof listQuery>>>) {
  const { who } = call;
  const { q, status, order, limit } = call.query;
  const filter = { text: q?.trim() || undefined, status, order, createdBy: who.ownSessions ? who.user : undefined };
  const timeOf = ({ createdAt, updatedAt }: SessionRecord & Standing) => (order === 'created' ? createdAt : updatedAt);
  const [time, id] = call.query.after?.split('.') ?? [];
  let after = id ? { time: Number(time), key: sessionKey(who.tenant, id) } : undefined;
  const sessions: schemas.SessionSummary[] = [];
  let next: string | null = null;
  for (;;) {
    const found = await findSessions(call, { ...filter, after, limit: limit + 1 });
    for (const session of found) {
      after = { time: timeOf(session), key: session.key };
      if (!(await mayAccess(call, session, 'read'))) continue;
      if (sessions.length === limit) return { sessions, next };
      sessions.push(summaryOf(session));
      next = `${after.time}.${sessionIdOf(session.key)}`;
    }
    if (found.length <= limit) return { sessions, next: null };
  }
}

const isQueuedInput = ({ kind, attempt }: RunHead) => !attempt && (kind === 'input' || kind === 'steer');

/** Inputs past the page's size are never loaded. */
async function queuedRunsOf(host: Host, inbox: Inbox) {
  const queued = [];
  let bytes = 0;
  for (const head of inbox.filter(isQueuedInput)) {
    if (bytes >= PAGE_BYTES) break;
    const record = await host.backend.records.run(head.id);
    const request = record && readRun(record).request;
    if (request && 'input' in request) queued.push({ runId: head.id, by: request.who.user, input: request.input });
    bytes += head.bytes;
  }
  return queued;
}

async function detailOf(call: Call, session: SessionRecord) {
  const { host } = call;
  const inbox = await inboxOf(host, session.key);
  const info = await host.backend.sessionStore.info(session.key);
  const may = (action: SessionAction) => mayAccess(call, session, action);
  return {
    ...summaryOf({ ...session, ...standingOf(session, inbox, info) }),
    lastEventId: session.lastEventSeq,
    queuedRuns: await queuedRunsOf(host, inbox),
    queuedCount: inbox.filter(isQueuedInput).length,
    approvals: info ? await unanswered(call, APPROVALS, APPROVALS.itemsOf(info), inbox) : [],
    questions: info ? await unanswered(call, QUESTIONS, QUESTIONS.itemsOf(info), inbox) : [],
    writes: info ? await unanswered(call, WRITES, WRITES.itemsOf(info), inbox) : [],
    mayWrite: await may('write'),
    mayDelete: await may('delete'),
  };
}

/** Deleting the session would remove the only way to settle the write. */
function refuseUnknownWrite({ writes: [write] }: Pending): void {
  if (!write) return;
  throw new ApiError(
    'write_unknown',
    `It is not known whether this session's ${write.name} (${write.callId}) took effect. Settle that first.`,
  );
}

async function deleteSession(call: Call, session: SessionRecord): Promise<void> {
  const { host, who } = call;
  const info = await host.backend.sessionStore.info(session.key);
  // This first look spares the session's runs a cancel that would be for nothing.
  if (info) refuseUnknownWrite(pendingOf(info));
  // What waits is cancelled in the journal first, so its record stays true if a crash stops the deletion halfway.
  if (waitsForPerson(info) || (await inboxOf(host, session.key)).length) await cancelSession(call, session.key);
  await eraseSession(host, session, async (pending) => {
    refuseUnknownWrite(pending);
    await host.backend.audit?.markDeleted(session.key, { by: who.user, at: Date.now() });
  });
}

export const sessionRoutes = () => [
  route({
    name: 'createSession',
    method: 'POST',
    path: '/v1/sessions',
    summary: 'Create a session',
    body: z.strictObject({ id: schemas.sessionId.optional().describe('Your own id for it. Default: a new UUID.') }),
    replies: { 201: schemas.sessionSummary },
    async handle(call) {
      const { id } = call.body;
      if (id && (await call.host.backend.records.session(sessionKey(call.who.tenant, id)))) {
        throw new ApiError('session_exists', 'A session already has this id.');
      }
      const session = await addSession(call, id ?? randomUUID());
      return json(summaryOf({ ...session, ...standingOf(session, [], undefined) }), 201);
    },
  }),

  route({
    name: 'listSessions',
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List or search sessions, newest first',
    query: listQuery(),
    replies: { 200: schemas.sessionPage },
    handle: async (call) => json(await pageOfSessions(call)),
  }),

  route({
    name: 'getSession',
    method: 'GET',
    path: '/v1/sessions/:id',
    summary: 'Read how a session stands',
    replies: { 200: schemas.sessionDetail },
    handle: async (call) => json(await detailOf(call, await sessionOf(call, 'read'))),
  }),

  route({
    name: 'renameSession',
    method: 'PATCH',
    path: '/v1/sessions/:id',
    summary: 'Rename a session',
    body: z.strictObject({ title: schemas.line.regex(/\S/, 'must not be blank') }),
    replies: { 200: schemas.sessionDetail },
    async handle(call) {
      const { host, who, body } = call;
      const session = await sessionOf(call, 'write');
      if (!host.backend.records.renameSession) throw notSupported('Renaming', 'records.renameSession');
      const title = await filterText(host, session, body.title.trim());
      await host.backend.records.renameSession(session.key, title);
      announceChange(host, who.tenant, session.key);
      return json(await detailOf(call, { ...session, title }));
    },
  }),

  route({
    name: 'deleteSession',
    method: 'DELETE',
    path: '/v1/sessions/:id',
    summary: 'Cancel what a session is doing, and erase it; its audit records stay',
    replies: { 204: null },
    async handle(call) {
      await deleteSession(call, await sessionOf(call, 'delete'));
      return new Response(null, { status: 204 });
    },
  }),

  route({
    name: 'listMessages',
    method: 'GET',
    path: '/v1/sessions/:id/messages',
    summary: 'Read the transcript, oldest first',
    query: z.object({ limit: schemas.count(1000, 100), after: schemas.position.optional() }),
    replies: { 200: schemas.messagePage },
    async handle(call) {
      const { key } = await sessionOf(call, 'read');
      const query = { ...call.query, maxBytes: PAGE_BYTES };
      const { messages, next } = await readHistory(call.host.backend.sessionStore, key, query);
      return json({ messages: messages.map(withoutProviderData), next: next ?? null });
    },
  }),
];
