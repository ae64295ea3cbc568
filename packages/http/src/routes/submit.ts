import { isDeepStrictEqual } from 'node:util';
import { headOf, pendingOf, type RunResult, type SessionPending, type ToolSpec, textOf } from '@reins/core';
import { ApiError, notFound } from '../api-error.ts';
import { budgetRefusal } from '../budget.ts';
import type { Host } from '../host.ts';
import { Alarm } from '../live/alarm.ts';
import { announceChange } from '../live/changes.ts';
import { blockedTopic, endedTopic, inboxTopic, watch } from '../live/topics.ts';
import type { RunHead } from '../ports/record-indexes.ts';
import type { Admission, AdmissionResult } from '../ports/record-store.ts';
import type { RunInput } from '../schemas.ts';
import { filterRequest } from '../work/filtering.ts';
import {
  isInterruption,
  isNewRequest,
  newRun,
  nextRun,
  type Run,
  type RunRequest,
  readRun,
  waitsForPerson,
} from '../work/runs.ts';
import { type Call, json } from './route.ts';

/** A waiter is told when its run ends. It polls only for what the bus may have lost, less and less often. */
const FIRST_POLL_MS = 1000;
const LONGEST_POLL_MS = 10_000;
const TITLE_LENGTH = 80;

/** Lists a session's unfinished runs, without their requests. */
export const inboxOf = (host: Host, session: string): Promise<RunHead[]> => host.records.inbox(session);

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
  if (!isNewRequest(request)) return { maxConcurrent };
  const title = 'input' in request ? titleOf(request.input) : undefined;
  return { maxConcurrent, maxQueued: bound(limits.queuedRuns), maxQueuedBytes: bound(limits.queuedBytes), title };
}

function refusalOf({ limits }: Host, { outcome }: Exclude<AdmissionResult, { run: unknown }>): ApiError {
  if (outcome === 'no_session') return notFound('session');
  const limit = {
    too_many_concurrent: `runs under way in ${limits.concurrentRuns} sessions`,
    too_many_queued: `${limits.queuedRuns} runs waiting behind others`,
    too_many_queued_bytes: `${limits.queuedBytes} bytes of input waiting to run`,
  }[outcome];
  const code = outcome === 'too_many_concurrent' ? outcome : 'too_many_queued';
  return new ApiError(code, `A tenant may have ${limit}. Try again when one has ended.`);
}

/** Gives the run that is stored, and this request as it would have been. They differ only when the key was taken. */
async function admit(host: Host, session: string, given: RunRequest, idempotencyKey?: string, id?: string) {
  if (host.draining.aborted && given.kind !== 'cancel') {
    throw new ApiError('unavailable', 'This server is shutting down. Try again.');
  }
  let { request, opened } = await filterRequest(host, session, given);
  try {
    const admission = { ...admissionOf(host, request), reportPlace: true };
    const admitted = await host.records.addRun(newRun(session, request, idempotencyKey, id), admission);
    if (!('run' in admitted)) throw refusalOf(host, admitted);
    const run = readRun(admitted.run);
    if (admitted.outcome === 'duplicate') return { run, request };

    if (isInterruption(request)) {
      host.dispatcher.interrupt(session);
      host.backend.bus.publish(inboxTopic(session), '');
    }
    announceChange(host, run.tenant, session);
    const head = { id: run.id, kind: request.kind, attempt: 0, bytes: 0 };
    const handover = admitted.isFirst ? { run: head, agent: opened } : undefined;
    if (handover) opened = undefined;
    await host.dispatcher.accept(session, handover);
    return { run, request };
  } finally {
    void opened?.close().catch(() => {});
  }
}

/** Filters a request's text, stores it as a run, and wakes a worker. When the key is taken, it gives the run that has it. */
export async function submit(host: Host, session: string, request: RunRequest, idempotencyKey?: string): Promise<Run> {
  return (await admit(host, session, request, idempotencyKey)).run;
}

export const inputKey = (session: string, key: string) => `input ${session} ${key}`;

export async function submitInput(
  { host, who }: Call,
  session: string,
  input: RunInput,
  key?: string,
  { id, clientTools }: { id?: string; clientTools?: ToolSpec[] } = {},
): Promise<Run> {
  const idempotencyKey = key && inputKey(session, key);
  const refusal = await budgetRefusal(host, who.tenant);
  if (refusal && !(idempotencyKey && (await host.records.runByKey(who.tenant, idempotencyKey)))) {
    throw new ApiError('budget_exceeded', refusal);
  }
  const { run, request } = await admit(host, session, { kind: 'input', who, input, clientTools }, idempotencyKey, id);
  const [stored, sent] = [run.request, request].map((each) => 'input' in each && each.input);
  if (run.request.withheld || request.withheld || isDeepStrictEqual(stored, sent)) return run;
  throw new ApiError('idempotency_conflict', 'This idempotency key was used with another input. Use a new key.');
}

/** What a person must answer before this run can begin, if anything. */
async function waitsAhead(host: Host, run: Run): Promise<SessionPending | undefined> {
  const { sessionStore } = host.backend;
  if (run.attempt > 0 || !isNewRequest(run.request) || !waitsForPerson(await sessionStore.info(run.session))) return;
  // In this order, an answer that is being worked on is seen in the one or the other.
  const inbox = await inboxOf(host, run.session);
  const info = await sessionStore.info(run.session);
  return info && inbox.some(({ id }) => id === run.id) && !nextRun(inbox, info) ? pendingOf(info) : undefined;
}

/** 200 with the result of a run that has ended, or else 202 with how it stands. */
export async function describeRun(host: Host, run: Run): Promise<Response> {
  if (run.result) return json({ runId: run.id, ...run.result });
  const waits = await waitsAhead(host, run);
  if (!waits) return json({ runId: run.id, status: run.attempt ? 'running' : 'queued' }, 202);
  const { approvals: pendingApprovals, questions } = waits;
  const reason = pendingApprovals.length ? 'approval_pending' : 'question_pending';
  const pendingQuestions = questions.length ? questions : undefined;
  return json({ runId: run.id, status: 'suspended', reason, pendingApprovals, pendingQuestions }, 202);
}

async function refreshed(host: Host, run: Run): Promise<Run> {
  const state = await host.records.runState(run.id);
  if (!state) throw notFound('session');
  return { ...run, attempt: state.attempt, result: state.result as RunResult | undefined };
}

/** Gives the run once it has ended or waits for a person, or when the client, the server or the time has gone. */
export async function awaitRun({ host, context }: Call, submitted: Run, timeoutMs = Infinity): Promise<Run> {
  const { endings, backend } = host;
  const deadline = performance.now() + timeoutMs;
  const signals = [context.req.raw.signal, host.stopped];
  const alarm = new Alarm();
  let run = submitted;
  let result = run.result;
  const onEnding = (ending?: RunResult) => {
    result ??= ending;
    alarm.wake();
  };
  const detach = [endings.listen(run.id, onEnding), alarm.wakeOn(...signals)];
  let isWatching = false;
  try {
    for (let pollMs = FIRST_POLL_MS; !result; pollMs = Math.min(2 * pollMs, LONGEST_POLL_MS)) {
      const isOver = performance.now() >= deadline || signals.some(({ aborted }) => aborted);
      if (isOver || !endings.isExpected(run.id)) {
        if (!isWatching && !isOver) {
          detach.push(watch(backend.bus, endedTopic(run.id), alarm.wake, alarm.wake));
          detach.push(watch(backend.bus, blockedTopic(run.session), alarm.wake));
          isWatching = true;
        }
        try {
          run = await refreshed(host, run);
          if (run.result || (await waitsAhead(host, run))) return run;
        } catch (error) {
          // The run outlasts an outage of the database, and so does the wait.
          if (error instanceof ApiError) throw error;
        }
      }
      if (isOver) return run;
      await alarm.sleep(Math.min(pollMs, deadline - performance.now()));
    }
    return { ...run, result };
  } finally {
    for (const each of detach) each();
  }
}

export async function acceptOrAwait(call: Call<unknown, { wait?: boolean }>, run: Run): Promise<Response> {
  return call.query.wait ? describeRun(call.host, await awaitRun(call, run)) : json({ runId: run.id }, 202);
}
