import type { Untyped } from '@reins/core';
import { ApiError } from '../api-error.ts';
import type { Host } from '../host.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import { Alarm } from './alarm.ts';
import { type FeedMessage, feedTopic } from './topics.ts';

/** How often a stream shows that it is alive, checks its reader's token, and looks for what the bus lost. */
const CHECK_MS = 5000;
const PAGE = 100;

/** Only stored events have a `seq`. One with no event is a heartbeat. */
export interface Frame {
  seq?: number;
  event?: { type: string } & Record<string, Untyped>;
}

/**
 * One reader's view of a session: stored events in order, with live text between them. Stored events are fetched as
 * the reader asks for them, so only live text is ever buffered.
 */
export class Feed {
  readonly #host: Host;
  readonly #session: SessionRecord;
  readonly #alarm = new Alarm();
  readonly #detach: (() => void)[];
  #backlog: string[] = [];
  #backlogBytes = 0;
  #cursor: number;
  #state: 'open' | 'lagged' | 'closed' = 'open';

  constructor(host: Host, session: SessionRecord, after: number) {
    const open = host.openStreams.get(session.tenant) ?? 0;
    if (open >= host.limits.streams) {
      throw new ApiError('too_many_streams', `A tenant may have ${host.limits.streams} event streams open. Close one.`);
    }
    host.openStreams.set(session.tenant, open + 1);
    host.metrics.streams.inc();
    this.#host = host;
    this.#session = session;
    this.#cursor = Math.min(after, session.lastEventSeq);
    this.#detach = [
      host.backend.bus.subscribe(feedTopic(session.key), (message) => this.#receive(message)),
      this.#alarm.wakeOn(host.stopped),
    ];
  }

  close(state: 'lagged' | 'closed' = 'closed'): void {
    if (this.#state !== 'open') return;
    this.#state = state;
    this.#backlog = [];
    for (const detach of this.#detach) detach();
    const { openStreams, metrics } = this.#host;
    const left = (openStreams.get(this.#session.tenant) ?? 1) - 1;
    if (left) openStreams.set(this.#session.tenant, left);
    else openStreams.delete(this.#session.tenant);
    metrics.streams.dec();
    this.#alarm.wake();
  }

  /** Yields frames in batches, until the feed is closed, the server stops or `mayGoOn` says no. */
  async *read(mayGoOn: () => Promise<boolean>): AsyncGenerator<Frame[]> {
    try {
      yield [{}];
      yield* this.#storedUpTo(this.#session.lastEventSeq);
      // The session may have moved on between the reading of its record and the subscription.
      if (!this.#backlog.length) yield* this.#catchUp();
      let checkAt = Date.now() + CHECK_MS;
      while (this.#state === 'open') {
        if (this.#backlog.length) yield* this.#drainBacklog();
        else if (this.#host.stopped.aborted) return;
        else await this.#alarm.sleep(checkAt - Date.now());
        if (Date.now() < checkAt || this.#state !== 'open') continue;
        if (!(await mayGoOn()) || !(yield* this.#catchUp())) return;
        yield [{}];
        checkAt = Date.now() + CHECK_MS;
      }
      if (this.#state === 'lagged') yield [{ event: { type: 'stream_lagged' } }];
    } finally {
      this.close();
    }
  }

  #receive(message: string): void {
    this.#backlog.push(message);
    this.#backlogBytes += Buffer.byteLength(message);
    this.#alarm.wake();
    if (this.#backlogBytes <= this.#host.limits.streamBufferBytes) return;
    this.#host.metrics.droppedStreams.inc();
    this.close('lagged');
  }

  async *#drainBacklog(): AsyncGenerator<Frame[]> {
    const messages = this.#backlog;
    this.#backlog = [];
    this.#backlogBytes = 0;
    for (const message of messages) {
      const { seq, live } = JSON.parse(message) as FeedMessage;
      if (seq > this.#cursor) yield* this.#storedUpTo(seq);
      // Text from before an event that has been sent is stale: the finished message is among the stored events.
      if (live && seq === this.#cursor) yield [{ event: live as Frame['event'] }];
    }
  }

  /** False when the session has been erased. */
  async *#catchUp(): AsyncGenerator<Frame[], boolean> {
    const current = await this.#host.backend.records.session(this.#session.key);
    if (current?.createdAt !== this.#session.createdAt) return false;
    if (!this.#backlog.length) yield* this.#storedUpTo(current.lastEventSeq);
    return true;
  }

  async *#storedUpTo(last: number): AsyncGenerator<Frame[]> {
    while (this.#cursor < last && this.#state === 'open') {
      const range = { after: this.#cursor, limit: Math.min(PAGE, last - this.#cursor) };
      const page = await this.#host.backend.records.events(this.#session.key, range);
      const goneUpTo = (page[0]?.seq ?? last + 1) - 1;
      const gap = goneUpTo > this.#cursor ? [{ event: { type: 'events_pruned', upTo: goneUpTo } }] : [];
      this.#cursor = page.at(-1)?.seq ?? last;
      yield [...gap, ...(page as Frame[])];
    }
  }
}
