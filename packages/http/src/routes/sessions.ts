import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReinsError } from '@reins/core';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { Feed, type Frame } from '../live/feed.ts';
import { dataField, HEARTBEAT, sseResponse } from '../live/sse.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import * as schemas from '../schemas.ts';
import { sessionIdOf, sessionKey } from '../session-key.ts';
import { withoutProviderData } from '../work/recorder.ts';
import { nextRun } from '../work/runs.ts';
import { openApprovals, openWrites } from './pending.ts';
import { type Call, isStillAuthorized, json, parse, route } from './route.ts';
import { cancelSession } from './runs.ts';
import { inboxOf, sessionOf } from './submit.ts';

const ERASE_TRIES = 50;
const ERASE_RETRY_MS = 100;

const summaryOf = ({ key, title, createdBy, createdAt }: SessionRecord) => ({
  id: sessionIdOf(key),
  title,
  createdBy,
  createdAt,
});

export async function addSession({ host, who }: Call, id: string): Promise<SessionRecord> {
  const session = { key: sessionKey(who.tenant, id), tenant: who.tenant, createdBy: who.user, createdAt: Date.now() };
  await host.backend.records.addSession(session);
  return sessionOf({ host, who, id });
}

/** A worker lets go of the session a moment after its last run has ended. */
async function eraseJournal({ host }: Call, key: string): Promise<void> {
  for (let tries = 0; tries < ERASE_TRIES; tries++) {
    try {
      return await host.backend.sessionStore.delete(key);
    } catch (error) {
      if (!(error instanceof ReinsError && error.code === 'session_conflict')) throw error;
      await sleep(ERASE_RETRY_MS);
    }
  }
  throw new ApiError('session_busy', 'The session is still at work. Try again when its runs have ended.');
}

async function* encodeFrames(batches: AsyncGenerator<Frame[]>): AsyncGenerator<string> {
  const encode = ({ seq, event }: Frame) =>
    event ? `${seq ? `id: ${seq}\n` : ''}event: ${event.type}\n${dataField(event)}` : HEARTBEAT;
  for await (const frames of batches) yield frames.map(encode).join('');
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
      return json(summaryOf(await addSession(call, id ?? randomUUID())), 201);
    },
  }),

  route({
    name: 'listSessions',
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List sessions, newest first',
    query: z.object({
      limit: schemas.count(1000, 100),
      after: z
        .string()
        .regex(/^\d{1,15}\.[\w-]{1,64}$/, 'must be the "next" of the page before')
        .optional(),
    }),
    replies: { 200: z.object({ sessions: z.array(schemas.sessionSummary), next: z.string().nullable() }) },
    async handle({ host, who, query: { limit, after: cursor } }) {
      const [createdAt, id] = cursor?.split('.') ?? [];
      const after = id ? { createdAt: Number(createdAt), key: sessionKey(who.tenant, id) } : undefined;
      const found = await host.backend.records.sessions(who.tenant, { limit: limit + 1, after });
      const sessions = found.slice(0, limit).map(summaryOf);
      const last = found.length > limit ? sessions.at(-1) : undefined;
      return json({ sessions, next: last ? `${last.createdAt}.${last.id}` : null });
    },
  }),

  route({
    name: 'getSession',
    method: 'GET',
    path: '/v1/sessions/:id',
    summary: 'Read how a session stands',
    replies: { 200: schemas.sessionDetail },
    async handle(call) {
      const { host, who } = call;
      const session = await sessionOf(call);
      const inbox = await inboxOf(host, session.key);
      const info = await host.backend.sessionStore.info(session.key);
      const resting = info?.status === 'suspended' ? 'suspended' : 'idle';
      return json({
        ...summaryOf(session),
        status: nextRun(inbox, info) ? 'running' : resting,
        lastEventId: session.lastEventSeq,
        queuedRuns: inbox.flatMap(({ id, attempt, request }) =>
          'input' in request && !attempt ? { runId: id, by: request.who.user, input: request.input } : [],
        ),
        approvals: info ? await openApprovals(host, who.tenant, info) : [],
        writes: info ? await openWrites(host, who.tenant, info) : [],
      });
    },
  }),

  route({
    name: 'deleteSession',
    method: 'DELETE',
    path: '/v1/sessions/:id',
    summary: 'Cancel what a session is doing, and erase it',
    replies: { 204: null },
    async handle(call) {
      const { key } = await sessionOf(call);
      if ((await inboxOf(call.host, key)).length) await cancelSession(call, key);
      await eraseJournal(call, key);
      await call.host.backend.records.deleteSession(key);
      // A run that was accepted in between may have begun a new journal.
      if (await call.host.backend.sessionStore.info(key)) await eraseJournal(call, key);
      return new Response(null, { status: 204 });
    },
  }),

  route({
    name: 'listMessages',
    method: 'GET',
    path: '/v1/sessions/:id/messages',
    summary: 'Read the transcript, oldest first',
    query: z.object({ limit: schemas.count(1000, 100), after: schemas.position.optional() }),
    replies: {
      200: z.object({
        messages: z.array(
          z.looseObject({
            role: z.enum(['user', 'assistant', 'tool']),
            content: z.array(z.looseObject({ type: z.enum(['text', 'image', 'reasoning', 'tool_call']) })),
          }),
        ),
        next: z.number().nullable(),
      }),
    },
    async handle(call) {
      const { key, tenant } = await sessionOf(call);
      const wiring = { sessionId: key, sessionStore: call.host.backend.sessionStore, transport: {}, extensions: [] };
      const agent = await call.host.openAgent(wiring, { tenant });
      try {
        const { messages, next } = await agent.history(call.query);
        return json({ messages: messages.map(withoutProviderData), next: next ?? null });
      } finally {
        await agent.close();
      }
    },
  }),

  route({
    name: 'streamEvents',
    method: 'GET',
    path: '/v1/sessions/:id/events',
    summary: 'Follow the events of a session; a disconnect is not a cancel',
    query: z.object({ after: schemas.position.default(0).describe('Like `Last-Event-ID`, which wins.') }),
    headers: { 'Last-Event-ID': 'The id of the last event that you received.' },
    replies: { 200: 'text/event-stream' },
    async handle(call) {
      const resumeAt = call.context.req.header('Last-Event-ID');
      const after = resumeAt ? parse(schemas.position, resumeAt, 'Last-Event-ID') : call.query.after;
      const session = await sessionOf(call);
      // The body of a reply to HEAD is never read, so nothing would close its feed.
      if (call.context.req.method === 'HEAD') return new Response(null);
      const feed = new Feed(call.host, session, after);
      return sseResponse(encodeFrames(feed.read(isStillAuthorized(call))), () => feed.close(), call.host.logger);
    },
  }),
];
