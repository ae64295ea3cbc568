import { z } from 'zod';
import { mayAccess, readsAll, sessionOf } from '../access.ts';
import type { ChangeEvent } from '../events.ts';
import { ChangeFeed } from '../live/changes.ts';
import { Feed, type Frame } from '../live/feed.ts';
import { dataField, HEARTBEAT, sseResponse } from '../live/sse.ts';
import * as schemas from '../schemas.ts';
import { sessionIdOf, sessionKey } from '../session-key.ts';
import { type Call, isStillAuthorized, parse, route } from './route.ts';
import { APPROVALS, visibleWaits } from './waiting.ts';

const encode = ({ seq, event }: Frame) =>
  event ? `${seq ? `id: ${seq}\n` : ''}event: ${event.type}\n${dataField(event)}` : HEARTBEAT;

/** The body of a reply to HEAD is never read, so nothing would close its feed. */
const isHead = ({ context }: Call) => context.req.method === 'HEAD';

async function* encodeFrames(batches: AsyncGenerator<Frame[]>): AsyncGenerator<string> {
  for await (const frames of batches) yield frames.map(encode).join('');
}

async function hasApprovalFor(call: Call, key: string): Promise<boolean> {
  const info = await call.host.backend.sessionStore.info(key);
  for (const approval of info ? APPROVALS.itemsOf(info) : []) {
    if (APPROVALS.concerns?.(call, await APPROVALS.withRights(call, approval))) return true;
  }
  return false;
}

/**
 * What one caller is told of a change to a session. `approving` holds the sessions in which they have an approval to
 * answer, so that they hear when it is gone even if they may not read the session.
 */
async function changesFor(call: Call, key: string, approving: Set<string>): Promise<ChangeEvent[]> {
  const pending = { type: 'pending_changed' } as const;
  const changed = { type: 'session_changed', sessionId: sessionIdOf(key) } as const;
  if (readsAll(call)) return [changed, pending];
  const session = await call.host.backend.records.session(key);
  const hadApproval = approving.delete(key);
  // Whose session it was can no longer be told, so its id is held back.
  if (!session) return [{ type: 'session_changed' }, pending];
  if (await mayAccess(call, session, 'read')) return [changed, pending];
  if (await hasApprovalFor(call, key)) approving.add(key);
  return hadApproval || approving.has(key) ? [pending] : [];
}

async function* followChanges(call: Call, feed: ChangeFeed): AsyncGenerator<string> {
  try {
    const approving = new Set<string>();
    for await (const { item } of readsAll(call) ? [] : visibleWaits(call, APPROVALS)) {
      approving.add(sessionKey(call.who.tenant, item.sessionId));
    }
    for await (const keys of feed.read(isStillAuthorized(call))) {
      if (!keys.length) yield HEARTBEAT;
      const frames = new Set<string>();
      for (const key of keys) for (const event of await changesFor(call, key, approving)) frames.add(encode({ event }));
      if (frames.size) yield [...frames].join('');
    }
  } finally {
    feed.close();
  }
}

export const streamRoutes = () => [
  route({
    name: 'streamEvents',
    method: 'GET',
    path: '/v1/sessions/:id/events',
    summary: 'Follow the events of a session; a disconnect is not a cancel',
    query: z.object({
      after: schemas.position.default(0).describe('Like `Last-Event-ID`, which wins.'),
      partial: z.stringbool().optional().describe('`true` also sends the text of the answer under way, so far.'),
    }),
    headers: { 'Last-Event-ID': 'The id of the last event that you received.' },
    replies: { 200: 'text/event-stream' },
    async handle(call) {
      const resumeAt = call.context.req.header('Last-Event-ID');
      const after = resumeAt ? parse(schemas.position, resumeAt, 'Last-Event-ID') : call.query.after;
      const session = await sessionOf(call, 'read');
      if (isHead(call)) return new Response(null);
      const feed = new Feed(call.host, session, after, { partial: call.query.partial });
      const frames = feed.read(isStillAuthorized(call, session));
      return sseResponse(encodeFrames(frames), () => feed.close(), call.host.logger);
    },
  }),

  route({
    name: 'streamChanges',
    method: 'GET',
    path: '/v1/events',
    summary: 'Hear which of your sessions and waiting calls have changed',
    replies: { 200: 'text/event-stream' },
    async handle(call) {
      if (isHead(call)) return new Response(null);
      const feed = new ChangeFeed(call.host, call.who.tenant);
      return sseResponse(followChanges(call, feed), () => feed.close(), call.host.logger);
    },
  }),
];
