import { isDeepStrictEqual } from 'node:util';
import { type CallRecord, type PendingApproval, pendingOf, type SessionInfo } from '@reins/core';
import { z } from 'zod';
import { ApiError, notFound } from '../api-error.ts';
import type { Host } from '../host.ts';
import * as schemas from '../schemas.ts';
import { sessionIdOf, sessionKey, tenantPrefix } from '../session-key.ts';
import { type Run, type RunRequest, readRun } from '../work/runs.ts';
import { type Call, json, route } from './route.ts';
import { acceptOrAwait, awaitRun, describeRun, submit } from './submit.ts';

const SCAN_PAGE = 250;
const SETTLE_WAIT_MS = 5000;
const CALL_ID = /^\w{1,128}$/;

type Reply = Extract<RunRequest, { kind: 'answer' | 'settle' }>;
type Kind = Reply['kind'];

const place = (info: SessionInfo, call: CallRecord) => ({ id: call.callId, sessionId: sessionIdOf(info.sessionId) });

const toApproval = (info: SessionInfo, call: PendingApproval): schemas.Approval => ({
  ...place(info, call),
  ...{ rules: [], needs: [], answers: [], revision: 0 },
  ...call,
  requestedBy: call.context?.user ?? '',
});

const approvalsOf = (info: SessionInfo) => pendingOf(info).approvals.map((call) => toApproval(info, call));
const writesOf = (info: SessionInfo) =>
  pendingOf(info).writes.map((call) => ({ ...place(info, call), ...call, requestedBy: call.context?.user ?? '' }));

/**
 * An answer is a run whose idempotency key names the call, so of two that race, the store lets one win. Should that
 * run fail, the call may still be waiting, and the next answer takes the next key.
 */
async function answerTo(host: Host, tenant: string, kind: Kind, callId: string) {
  let latest: Run | undefined;
  for (let round = 0; ; round++) {
    const key = `${kind} ${callId} ${round}`;
    const record = await host.backend.records.runByKey(tenant, key);
    if (!record) return { latest, freeKey: key };
    latest = readRun(record);
    if (latest.result?.status !== 'failed') return { latest };
  }
}

async function unanswered<Item extends CallRecord>(host: Host, tenant: string, kind: Kind, calls: Item[]) {
  const answers = await Promise.all(calls.map(({ callId }) => answerTo(host, tenant, kind, callId)));
  return calls.filter((_, index) => answers[index]?.freeKey);
}

export const openApprovals = (host: Host, tenant: string, info: SessionInfo) =>
  unanswered(host, tenant, 'answer', approvalsOf(info));

export const openWrites = (host: Host, tenant: string, info: SessionInfo) =>
  unanswered(host, tenant, 'settle', writesOf(info));

/** Reads the journals' index a page at a time. No agent is opened. */
async function* waitingSessions({ host, who }: Call, afterId?: string): AsyncGenerator<SessionInfo> {
  const prefix = tenantPrefix(who.tenant);
  let after = afterId && prefix + afterId;
  do {
    const page = await host.backend.sessionStore.pending({ prefix, after, limit: SCAN_PAGE });
    yield* page;
    after = page[SCAN_PAGE - 1]?.sessionId;
  } while (after);
}

/** A page ends with a whole session, so it may hold a few more than `limit`. */
async function listPage<Item>(
  call: Call<unknown, { limit: number; after?: string }>,
  itemsOf: (host: Host, tenant: string, info: SessionInfo) => Promise<Item[]>,
) {
  const items: Item[] = [];
  for await (const info of waitingSessions(call, call.query.after)) {
    items.push(...(await itemsOf(call.host, call.who.tenant, info)));
    if (items.length >= call.query.limit) return { items, next: sessionIdOf(info.sessionId) };
  }
  return { items, next: null };
}

async function findCall(call: Call, kind: Kind, callId: string, sessionId?: string) {
  const within = (info: SessionInfo | undefined) =>
    info && (kind === 'answer' ? approvalsOf(info) : writesOf(info)).find(({ id }) => id === callId);
  if (sessionId) return within(await call.host.backend.sessionStore.info(sessionKey(call.who.tenant, sessionId)));
  for await (const info of waitingSessions(call)) {
    const found = within(info);
    if (found) return found;
  }
  return undefined;
}

/** A note does not make two answers differ. */
const substance = ({ note: _, ...answer }: Reply['answer']) => JSON.parse(JSON.stringify(answer));

/** Gives the run that carries the answer. The same answer again gives the same run, and another is refused. */
export async function submitAnswer(
  call: Call,
  { kind, answer }: Pick<Reply, 'kind' | 'answer'>,
  { callId, sessionId }: { callId: string; sessionId?: string },
): Promise<Run> {
  const { host, who } = call;
  const missing = notFound(kind === 'answer' ? 'approval' : 'write');
  if (!CALL_ID.test(callId)) throw missing;
  let { latest, freeKey } = await answerTo(host, who.tenant, kind, callId);
  const waiting = freeKey && (await findCall(call, kind, callId, sessionId));
  // Another answer may have been given and carried out since the first look.
  if (freeKey && !waiting) ({ latest } = await answerTo(host, who.tenant, kind, callId));
  const subject = waiting || (latest?.request as Reply | undefined)?.call;
  if (!subject || (sessionId && subject.sessionId !== sessionId)) throw missing;
  if (host.canApprove && (await host.canApprove(who, subject, answer)) !== true) {
    throw new ApiError('forbidden', 'You may not answer for this call. Ask somebody who may approve.');
  }
  const request = { kind, who, call: subject, answer } as Reply;
  const run = waiting
    ? await submit(host, sessionKey(who.tenant, subject.sessionId), request, freeKey)
    : (latest as Run);
  const first = run.request as Reply;
  if (isDeepStrictEqual(substance(first.answer), substance(answer))) return run;
  throw new ApiError(
    'already_answered',
    `${first.who.user} has already answered otherwise, and the first answer stands.`,
  );
}

export const pendingRoutes = () => {
  const page = z.object({ limit: schemas.count(10_000, 1000), after: schemas.sessionId.optional() });
  const next = z.string().nullable();
  const hint = { sessionId: schemas.sessionId.optional().describe("Spares a search of the tenant's sessions.") };
  const replies = { 200: schemas.runResult, 202: schemas.acceptedRun };
  return [
    route({
      name: 'listApprovals',
      method: 'GET',
      path: '/v1/approvals',
      summary: 'List the calls that wait for an answer',
      query: page,
      replies: { 200: z.object({ approvals: z.array(schemas.approval), next }) },
      async handle(call) {
        const { items, next } = await listPage(call, openApprovals);
        return json({ approvals: items, next });
      },
    }),

    route({
      name: 'answerApproval',
      method: 'POST',
      path: '/v1/approvals/:id',
      summary: 'Approve or refuse a call, and so resume its run',
      query: schemas.waitQuery,
      body: schemas.decision.extend(hint),
      replies,
      async handle(call) {
        const { sessionId, ...answer } = call.body;
        return acceptOrAwait(
          call,
          await submitAnswer(call, { kind: 'answer', answer }, { callId: call.id, sessionId }),
        );
      },
    }),

    route({
      name: 'listWrites',
      method: 'GET',
      path: '/v1/writes',
      summary: 'List the writes whose outcome is unknown',
      query: page,
      replies: { 200: z.object({ writes: z.array(schemas.unknownWrite), next }) },
      async handle(call) {
        const { items, next } = await listPage(call, openWrites);
        return json({ writes: items, next });
      },
    }),

    route({
      name: 'settleWrite',
      method: 'POST',
      path: '/v1/writes/:id',
      summary: 'Say whether an unknown write took effect',
      body: schemas.settlement.extend(hint),
      replies,
      async handle(call) {
        const { sessionId, ...answer } = call.body;
        const run = await submitAnswer(call, { kind: 'settle', answer }, { callId: call.id, sessionId });
        return describeRun(call.host, await awaitRun(call, run, SETTLE_WAIT_MS));
      },
    }),
  ];
};
