import {
  type Agent,
  type AgentEvent,
  ConfigError,
  errorMessage,
  ReinsError,
  type RunResult,
  type SessionInfo,
  type SessionLease,
} from '@reins/core';
import type { Host } from '../host.ts';
import { inboxTopic } from '../live/topics.ts';
import { openHeldAgent } from './held-agent.ts';
import { Recorder } from './recorder.ts';
import { blockingApprovals, isTurn, nextRun, plainResult, type Run, type RunRequest, readRun } from './runs.ts';

/** A run that keeps killing its process must not do so for ever. */
const MOST_ATTEMPTS = 10;
const DONE = { status: 'completed', reason: 'completed' } as const;
const CANCELLED = { status: 'cancelled', reason: 'user_cancelled' } as const;

const failure = (reason: string, error: string) => ({ status: 'failed', reason, error }) as const;

/** Whose authority a turn acts with. */
const askerOf = ({ request }: Run) => (request.kind === 'answer' ? request.call.requestedBy : request.who.user);

/**
 * Works through one session's unfinished runs, and then unloads it. It holds the journal's lease from before it reads
 * them until after the last has ended, so a worker that wakes late can neither take an input again nor record one.
 */
export class SessionWorker {
  readonly #host: Host;
  readonly #session: string;
  #lease: SessionLease | undefined;
  #agent: Agent | undefined;
  #recorder: Recorder | undefined;
  #turn: { run: Run; cancel: AbortController } | undefined;
  /** Steering that the agent has, but may not have journalled. Until it has, a crash must deliver it again. */
  #steering: Run[] = [];
  #chores = Promise.resolve();

  constructor(host: Host, session: string) {
    this.#host = host;
    this.#session = session;
  }

  async work(): Promise<void> {
    const { backend, stopped } = this.#host;
    const lease = await backend.sessionStore.acquire(this.#session);
    this.#lease = lease;
    const unsubscribe = backend.bus.subscribe(inboxTopic(this.#session), () => this.checkInbox());
    const { promise: timeIsUp, reject } = Promise.withResolvers<never>();
    stopped.addEventListener('abort', reject);
    try {
      await Promise.race([this.#drain(), timeIsUp]);
      await this.#agent?.close();
      await lease.release();
    } catch (error) {
      this.#recorder?.abandon();
      // The lease goes first, so that closing the agent cannot journal a cancel: the next worker carries the turn on.
      await lease.release().finally(() => void this.#agent?.close().catch(() => {}));
      throw error;
    } finally {
      stopped.removeEventListener('abort', reject);
      unsubscribe();
    }
  }

  /** Brings a cancel or steering text to the turn that is under way. */
  checkInbox(): void {
    this.#inOrder(() => this.#interrupt());
  }

  #inOrder(chore: () => Promise<void>): Promise<void> {
    this.#chores = this.#chores.then(chore).catch((error) => {
      this.#host.logger.warn('Could not pass on a cancel or steering text.', { error: errorMessage(error) });
    });
    return this.#chores;
  }

  #onEvent(event: AgentEvent): void {
    const hasTakenSteering = event.type === 'model_call_started' && !event.parentCallId;
    if (hasTakenSteering && this.#steering.length) this.#inOrder(() => this.#endSteering());
    this.#recorder?.emit(event);
  }

  async #inbox(): Promise<Run[]> {
    return (await this.#host.backend.records.unfinishedRuns(this.#session)).map(readRun);
  }

  async #drain(): Promise<void> {
    for (let inbox = await this.#inbox(); inbox.length; inbox = await this.#inbox()) {
      const info = await this.#host.backend.sessionStore.info(this.#session);
      const run = nextRun(inbox, info);
      if (!run || this.#host.draining.aborted) return;
      await this.#attempt(run, inbox, info);
    }
  }

  async #start(waiting: Run): Promise<[Run, Recorder]> {
    this.#lease?.signal?.throwIfAborted();
    const attempt = await this.#host.backend.records.startRun(waiting.id);
    if (!attempt) throw new Error('Another worker has ended the run, or its session was erased.');
    const run = { ...waiting, attempt };
    return [run, new Recorder(this.#host, run)];
  }

  async #attempt(waiting: Run, inbox: Run[], info: SessionInfo | undefined): Promise<void> {
    const [run, recorder] = await this.#start(waiting);
    this.#recorder = recorder;
    if (run.attempt > 1) this.#host.metrics.recovered.inc();
    if (run.attempt > MOST_ATTEMPTS) {
      const error = `The run was cut short ${MOST_ATTEMPTS} times, and is given up. The server's log has the causes.`;
      return this.#finish(run, recorder, plainResult(run, failure('too_many_attempts', error)));
    }
    const agent = await this.#open(run.tenant);
    if (!agent) {
      const error = "The agent is not set up correctly. The server's log has the cause.";
      return this.#finish(run, recorder, plainResult(run, failure('invalid_configuration', error)));
    }
    if (run.request.kind === 'cancel') return this.#cancel(agent, run, recorder, inbox);
    if (run.request.kind === 'settle') return this.#settle(agent, run, recorder);
    return this.#finish(run, recorder, await this.#takeTurn(agent, run, recorder, inbox, info));
  }

  async #open(tenant: string): Promise<Agent | undefined> {
    try {
      this.#agent ??= await openHeldAgent(this.#host, {
        tenant,
        lease: this.#lease as SessionLease,
        emit: (event) => this.#onEvent(event),
        storeSpending: async () => this.#recorder?.flush(),
      });
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.#host.logger.error('Could not open an agent.', { tenant, error: error.message });
    }
    return this.#agent;
  }

  async #finish(run: Run, recorder: Recorder, result: RunResult): Promise<void> {
    if (!isTurn(run)) return recorder.finish(result, []);
    await recorder.finish(result);
    this.#host.metrics.runs.inc({ status: result.status });
    this.#host.metrics.runSeconds.observe((Date.now() - run.createdAt) / 1000);
  }

  async #takeTurn(agent: Agent, run: Run, recorder: Recorder, inbox: Run[], info: SessionInfo | undefined) {
    const { request } = run;
    if (request.kind === 'answer' && run.attempt === 1) {
      const { call, answer, who } = request;
      if (!blockingApprovals(info).some(({ callId }) => callId === call.id)) {
        return plainResult(run, failure('approval_gone', 'The approval expired or was cancelled before this answer.'));
      }
      const record = { callId: call.id, name: call.name, requestedBy: call.requestedBy, by: who.user, ...answer };
      recorder.note({ type: 'approval_answered', ...record });
    }

    const cancel = new AbortController();
    const { signal } = cancel;
    // An idle journal may hold this run's outcome, which a cancel must not hide.
    if (info?.status !== 'idle' && inbox.some((other) => other.request.kind === 'cancel')) cancel.abort();
    const decisions =
      request.kind === 'answer' ? { [request.call.id]: { ...request.answer, by: request.who.user } } : {};
    const turn =
      'input' in request
        ? agent.run(request.input, { executionId: run.id, context: request.who, signal })
        : agent.resume({ decisions, signal });
    this.#turn = { run, cancel };
    this.checkInbox();
    const result = await turn.finally(() => {
      this.#turn = undefined;
    });
    this.#lease?.signal?.throwIfAborted();
    // The journal has no ending, so the run has none either: it is delivered again.
    if (result.reason === 'session_conflict' || result.reason === 'store_failed') throw new Error(result.error);
    await this.#inOrder(() => this.#endSteering());
    return result;
  }

  async #interrupt(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    const inbox = await this.#inbox();
    if (inbox.some(({ request }) => request.kind === 'cancel')) return turn.cancel.abort();
    for (const waiting of inbox) {
      const { request } = waiting;
      // Another person's text must not act with this turn's authority. It runs afterwards, with their own.
      if (request.kind !== 'steer' || waiting.attempt > 0 || request.who.user !== askerOf(turn.run)) continue;
      if (this.#turn !== turn || this.#steering.some(({ id }) => id === waiting.id)) continue;
      if (this.#agent?.steer(request.input)) this.#steering.push(waiting);
    }
  }

  async #endSteering(): Promise<void> {
    for (let waiting = this.#steering[0]; waiting; waiting = this.#steering[0]) {
      const [run, recorder] = await this.#start(waiting);
      await recorder.finish(plainResult(run, { ...DONE, reason: 'steered' }), []);
      this.#steering.shift();
      const { input: text, who } = run.request as Extract<RunRequest, { kind: 'steer' }>;
      this.#recorder?.note({ type: 'steered', text, by: who.user });
    }
  }

  async #cancel(agent: Agent, run: Run, recorder: Recorder, inbox: Run[]): Promise<void> {
    await agent.cancel();
    await recorder.flush();
    const earlier = inbox.slice(
      0,
      inbox.findIndex(({ id }) => id === run.id),
    );
    for (const waiting of earlier.filter(isTurn)) {
      const [voided, itsRecorder] = await this.#start(waiting);
      await this.#finish(voided, itsRecorder, plainResult(voided, CANCELLED));
    }
    await recorder.finish(plainResult(run, DONE), [{ type: 'cancelled', by: run.request.who.user }]);
  }

  async #settle(agent: Agent, run: Run, recorder: Recorder): Promise<void> {
    if (run.request.kind !== 'settle') return;
    const { call, answer, who } = run.request;
    try {
      await agent.resolveWrite(call.id, answer);
    } catch (error) {
      if (!(error instanceof ReinsError && error.code === 'unknown_write')) throw error;
      // On a later attempt, it is the earlier one that settled it.
      if (run.attempt === 1) {
        return recorder.finish(
          plainResult(run, failure('write_gone', 'The outcome became known before this answer.')),
          [],
        );
      }
    }
    const record = { callId: call.id, name: call.name, by: who.user, ...answer };
    await recorder.finish(plainResult(run, DONE), [{ type: 'write_settled', ...record }]);
  }
}
