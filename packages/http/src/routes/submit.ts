import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { errorMessage, headOf, textOf } from '@reins/core';
import { ApiError, notFound } from '../api-error.ts';
import { budgetRefusal } from '../budget.ts';
import type { Host } from '../host.ts';
import { Alarm } from '../live/alarm.ts';
import { endedTopic, inboxTopic } from '../live/topics.ts';
import type { Admission, SessionRecord } from '../ports/record-store.ts';
import type { RunInput } from '../schemas.ts';
import { SESSION_ID, sessionKey } from '../session-key.ts';
import {
  blockingApprovals,
  bringsInput,
  nextRun,
  type Run,
  type RunRequest,
  readRun,
  storedRequest,
} from '../work/runs.ts';
import { type Call, json } from './route.ts';

const POLL_MS = 2000;
const TITLE_LENGTH = 80;

export async function sessionOf({ host, who, id }: Pick<Call, 'host' | 'who' | 'id'>): Promise<SessionRecord> {
  const session = SESSION_ID.test(id) && (await host.backend.records.session(sessionKey(who.tenant, id)));
  if (!session) throw notFound('session');
  return session;
}

export async function inboxOf(host: Host, session: string): Promise<Run[]> {
  return (await host.backend.records.unfinishedRuns(session)).map(readRun);
}

function titleOf(input: RunInput): string {
  const start = headOf((typeof input === 'string' ? input : textOf(input)).trimStart(), TITLE_LENGTH);
  return start
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .toWellFormed()
    .trim();
}

function admissionOf({ limits }: Host, request: RunRequest): Admission {
  const bound = (limit: number) => (Number.isFinite(limit) ? limit : undefined);
  if (request.kind === 'cancel') return {};
  const maxConcurrent = bound(limits.concurrentRuns);
  // A full queue must not refuse the answer that it waits for.
  if (!('input' in request)) return { maxConcurrent };
  return { maxConcurrent, maxQueued: bound(limits.queuedRuns), title: titleOf(request.input) };
}

/** Stores a run and wakes a worker. When the key is taken, it gives the run that has it. */
export async function submit(host: Host, session: string, request: RunRequest, idempotencyKey?: string): Promise<Run> {
  if (host.draining.aborted && request.kind !== 'cancel') {
    throw new ApiError('unavailable', 'This server is shutting down. Try again.');
  }
  const { records, queue, bus } = host.backend;
  const { tenant } = request.who;
  const run = {
    id: randomUUID(),
    session,
    tenant,
    idempotencyKey,
    request: storedRequest(request),
    createdAt: Date.now(),
  };
  const admitted = await records.addRun(run, admissionOf(host, request));
  if (!('run' in admitted)) {
    const { concurrentRuns, queuedRuns } = host.limits;
    if (admitted.outcome === 'no_session') throw notFound('session');
    const limit =
      admitted.outcome === 'too_many_queued'
        ? `${queuedRuns} runs waiting behind others`
        : `runs under way in ${concurrentRuns} sessions`;
    throw new ApiError(
      admitted.outcome === 'too_many_concurrent' ? admitted.outcome : 'too_many_queued',
      `A tenant may have ${limit}. Try again when one has ended.`,
    );
  }
  if (admitted.outcome === 'added') {
    if (request.kind === 'cancel' || request.kind === 'steer') bus.publish(inboxTopic(session), '');
    // The run is accepted all the same: the sweep finds one that has no job.
    await queue.enqueue(session).catch((error) => {
      host.logger.warn('Could not queue a session.', { session, error: errorMessage(error) });
    });
  }
  return readRun(admitted.run);
}

export async function submitInput({ host, who }: Call, session: string, input: RunInput, key?: string): Promise<Run> {
  const idempotencyKey = key && `input ${session} ${key}`;
  const refusal = await budgetRefusal(host, who.tenant);
  if (refusal && !(idempotencyKey && (await host.backend.records.runByKey(who.tenant, idempotencyKey)))) {
    throw new ApiError('budget_exceeded', refusal);
  }
  const run = await submit(host, session, { kind: 'input', who, input }, idempotencyKey);
  if ('input' in run.request && isDeepStrictEqual(run.request.input, input)) return run;
  throw new ApiError('idempotency_conflict', 'This idempotency key was used with another input. Use a new key.');
}

/** The approvals that a person must answer before this run can begin. */
export async function approvalsAhead(host: Host, run: Run) {
  if (run.attempt > 0 || !bringsInput(run)) return [];
  // In this order, an answer that is being worked on is seen in the one or the other.
  const inbox = await inboxOf(host, run.session);
  const info = await host.backend.sessionStore.info(run.session);
  return inbox.some(({ id }) => id === run.id) && !nextRun(inbox, info) ? blockingApprovals(info) : [];
}

/** 200 with the result of a run that has ended, or else 202 with how it stands. */
export async function describeRun(host: Host, run: Run): Promise<Response> {
  if (run.result) return json({ runId: run.id, ...run.result });
  const pendingApprovals = await approvalsAhead(host, run);
  if (!pendingApprovals.length) return json({ runId: run.id, status: run.attempt ? 'running' : 'queued' }, 202);
  return json({ runId: run.id, status: 'suspended', reason: 'approval_pending', pendingApprovals }, 202);
}

/** Gives the run once it has ended or waits for a person, or when the client, the server or the time has gone. */
export async function awaitRun(
  { host, context }: Call,
  submitted: Run,
  timeoutMs = Number.POSITIVE_INFINITY,
): Promise<Run> {
  const { records, bus } = host.backend;
  const deadline = Date.now() + timeoutMs;
  const signals = [context.req.raw.signal, host.stopped];
  const alarm = new Alarm();
  const detach = [bus.subscribe(endedTopic(submitted.session), alarm.wake), alarm.wakeOn(...signals)];
  let run = submitted;
  try {
    for (;;) {
      try {
        const record = await records.run(run.id);
        if (!record) throw notFound('session');
        run = readRun(record);
        if (run.result || (await approvalsAhead(host, run)).length) return run;
      } catch (error) {
        // The run outlasts an outage of the database, and so does the wait.
        if (error instanceof ApiError) throw error;
      }
      if (Date.now() >= deadline || signals.some(({ aborted }) => aborted)) return run;
      await alarm.sleep(Math.min(POLL_MS, deadline - Date.now()));
    }
  } finally {
    for (const each of detach) each();
  }
}

export async function acceptOrAwait(call: Call<unknown, { wait?: boolean }>, run: Run): Promise<Response> {
  return call.query.wait ? describeRun(call.host, await awaitRun(call, run)) : json({ runId: run.id }, 202);
}
