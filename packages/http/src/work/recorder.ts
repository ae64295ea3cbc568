import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, headOf, type JsonObject, type Message, type RunResult } from '@reins/core';
import { currentPeriod } from '../budget.ts';
import type { Host } from '../host.ts';
import { endedTopic, type FeedMessage, feedTopic } from '../live/topics.ts';
import type { RunProgress } from '../ports/record-store.ts';
import { asJson, type Run } from './runs.ts';

/** At six bytes for an escaped character, a piece of live text stays within the bus's limit. */
const LIVE_PIECE = 1000;
const STORE_TRIES = 20;
const STORE_RETRY_MS = 500;

type LiveEvent = Extract<AgentEvent, { type: 'text_delta' | 'thinking_delta' | 'tool_output' }>;
/** An event of the server's own. */
type Note = { type: string; [field: string]: unknown };
type Batch = { stored: JsonObject[] } | { live: LiveEvent };

const isLive = (event: AgentEvent): event is LiveEvent =>
  event.type === 'text_delta' || event.type === 'thinking_delta' || event.type === 'tool_output';

const callIdOf = (event: AgentEvent) => ('callId' in event ? event.callId : undefined);

const continues = (earlier: LiveEvent, event: LiveEvent) =>
  earlier.type === event.type && earlier.parentCallId === event.parentCallId && callIdOf(earlier) === callIdOf(event);

/** Signatures and encrypted reasoning are for the provider alone. */
export function withoutProviderData<Kind extends Message>(message: Kind): Kind {
  return { ...message, origin: undefined, content: message.content.map(({ providerData: _, ...part }) => part) };
}

/** Stores and announces what one attempt at a run does, in order, without ever holding up the agent. */
export class Recorder {
  readonly #host: Host;
  readonly #run: Run;
  readonly #batches: Batch[] = [];
  /** An ask is announced only once the journal has it, so that an answer can never come too early. */
  readonly #asks = new Map<string, AgentEvent>();
  #durationMs = 0;
  #spent: RunProgress['spent'];
  #estimatedTokens = 0;
  #seq = 0;
  #pumping: Promise<void> | undefined;
  #fault: unknown;

  constructor(host: Host, startedRun: Run) {
    this.#host = host;
    this.#run = startedRun;
  }

  emit(event: AgentEvent): void {
    if (this.#fault) return;
    if (isLive(event)) {
      const last = this.#batches.at(-1);
      if (last && 'live' in last && continues(last.live, event)) last.live.text += event.text;
      else this.#batches.push({ live: { ...event } });
      this.#wake();
    } else if (event.type === 'turn_end' && !event.parentCallId) this.#durationMs = event.durationMs;
    else if (event.type === 'permission_decision' && event.outcome === 'ask') this.#asks.set(event.callId, event);
    else {
      this.#count(event);
      this.#releaseAsk(callIdOf(event) ?? '');
      this.note(
        event.type === 'model_call_completed' ? { ...event, message: withoutProviderData(event.message) } : event,
      );
    }
  }

  /** Stores an event, stamped with the run and the wall clock. */
  note(event: AgentEvent | Note): void {
    const last = this.#batches.at(-1);
    if (last && 'stored' in last) last.stored.push(this.#stamped(event));
    else this.#batches.push({ stored: [this.#stamped(event)] });
    this.#wake();
  }

  /** Rejects when the store is gone, or another worker has taken the run over. */
  async flush(): Promise<void> {
    await this.#pumping;
    if (this.#fault) throw this.#fault;
  }

  /**
   * Ends the run, with a `turn_end` unless other last events are given. They are stored together with the result, so
   * that a crash leaves both or neither.
   */
  async finish(result: RunResult, lastEvents?: Note[]): Promise<void> {
    await this.flush();
    const ending = lastEvents ?? [{ type: 'turn_end', durationMs: this.#durationMs, ...result }];
    const events = [...this.#asks.values(), ...ending];
    await this.#store(
      events.map((event) => this.#stamped(event)),
      asJson(result),
    );
    this.#host.backend.bus.publish(endedTopic(this.#run.session), this.#run.id);
  }

  /** The attempt is over without a result: nothing more of it is stored. */
  abandon(): void {
    this.#fault ??= new Error('The attempt was abandoned.');
  }

  #stamped(event: object): JsonObject {
    return asJson({ ...event, runId: this.#run.id, time: Date.now() });
  }

  #releaseAsk(callId: string): void {
    const ask = this.#asks.get(callId);
    if (ask && this.#asks.delete(callId)) this.note(ask);
  }

  #count(event: AgentEvent): void {
    const { metrics } = this.#host;
    if (event.type === 'tool_complete') metrics.toolCalls.inc({ outcome: event.outcome });
    if (event.type === 'model_call_started') this.#estimatedTokens = event.estimatedTokens;
    if (event.type !== 'model_call_completed' && event.type !== 'model_call_failed') return;
    if (event.type === 'model_call_failed' && event.code.startsWith('provider_')) return;
    // A provider that does not say, and a call that is cancelled halfway, must not be free.
    const reply = event.type === 'model_call_completed' ? event : undefined;
    const { inputTokens, outputTokens } = reply?.usage ?? {
      inputTokens: Math.ceil(this.#estimatedTokens),
      outputTokens: Math.ceil(JSON.stringify(reply?.message.content ?? '').length / 4),
    };
    metrics.tokens.inc({ direction: 'input' }, inputTokens);
    metrics.tokens.inc({ direction: 'output' }, outputTokens);
    this.#spent ??= { period: currentPeriod(), inputTokens: 0, outputTokens: 0 };
    this.#spent.inputTokens += inputTokens;
    this.#spent.outputTokens += outputTokens;
  }

  #wake(): void {
    this.#pumping ??= this.#pump();
  }

  async #pump(): Promise<void> {
    try {
      // What comes in one turn of the event loop goes out as one write.
      await nextTick();
      for (let batch = this.#batches.shift(); batch && !this.#fault; batch = this.#batches.shift()) {
        if ('stored' in batch) await this.#store(batch.stored);
        else await this.#stream(batch.live);
      }
    } catch (error) {
      this.#fault = error;
    }
    this.#pumping = undefined;
  }

  async #stream(event: LiveEvent): Promise<void> {
    for (let rest = event.text; rest; ) {
      const text = headOf(rest, LIVE_PIECE);
      rest = rest.slice(text.length);
      this.#announce({ seq: this.#seq, live: this.#stamped({ ...event, text }) });
      // Readers that keep up get the time to do so.
      if (rest) await nextTick();
    }
  }

  async #store(events: JsonObject[], result?: JsonObject): Promise<void> {
    const { id: runId, attempt } = this.#run;
    const progress = { runId, attempt, time: Date.now(), events, spent: this.#spent, result };
    this.#spent = undefined;
    const seq = await this.#storeOnce(progress);
    if (seq === undefined) throw new Error('Another worker has taken the run over, or its session was erased.');
    this.#seq = seq;
    this.#announce({ seq });
  }

  /** Outlasts a short outage. A call that failed may yet have been committed, so it looks before it tries again. */
  async #storeOnce(progress: RunProgress): Promise<number | undefined> {
    for (let tries = 1; ; tries++) {
      try {
        const landed = tries > 1 ? await this.#seqOf(progress.events.at(-1)) : undefined;
        return landed ?? (await this.#host.backend.records.recordProgress(progress));
      } catch (error) {
        if (tries === STORE_TRIES || this.#fault) throw error;
        await sleep(STORE_RETRY_MS, undefined, { signal: this.#host.stopped });
      }
    }
  }

  async #seqOf(event: JsonObject | undefined): Promise<number | undefined> {
    const { records } = this.#host.backend;
    const last = (await records.session(this.#run.session))?.lastEventSeq ?? 0;
    if (!event || last <= this.#seq) return undefined;
    const [stored] = await records.events(this.#run.session, { after: last - 1, limit: 1 });
    return ['runId', 'time', 'type'].every((field) => stored?.event[field] === event[field]) ? last : undefined;
  }

  #announce(message: FeedMessage): void {
    this.#host.backend.bus.publish(feedTopic(this.#run.session), JSON.stringify(message));
  }
}
