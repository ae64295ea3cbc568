import type { Host } from '../host.ts';
import { Alarm } from './alarm.ts';
import { CHECK_MS, takeStreamSlot } from './stream-slot.ts';
import { changesTopic, watch } from './topics.ts';

/** A reader that is this many sessions behind is dropped. It reconnects, and lists them again. */
const MOST_UNREAD = 10_000;
const BATCH = 100;

export function announceChange({ backend }: Host, tenant: string, session: string): void {
  backend.bus.publish(changesTopic(tenant), session, 'watchers');
}

/** One reader's view of which sessions of a tenant change. Changes to a session that it has not read yet are one. */
export class ChangeFeed {
  readonly #host: Host;
  readonly #alarm = new Alarm();
  readonly #unread = new Set<string>();
  #detach: (() => void)[];

  constructor(host: Host, tenant: string) {
    this.#host = host;
    this.#detach = [
      takeStreamSlot(host, tenant),
      watch(host.backend.bus, changesTopic(tenant), (session) => this.#receive(session)),
      this.#alarm.wakeOn(host.stopped),
    ];
  }

  close(): void {
    for (const detach of this.#detach.splice(0)) detach();
    this.#unread.clear();
    this.#alarm.wake();
  }

  /** Yields the keys of changed sessions, and none as a heartbeat, until it is closed or `mayGoOn` says no. */
  async *read(mayGoOn: () => Promise<boolean>): AsyncGenerator<string[]> {
    try {
      yield [];
      let checkAt = performance.now() + CHECK_MS;
      while (this.#detach.length && !this.#host.stopped.aborted) {
        if (performance.now() >= checkAt) {
          if (!(await mayGoOn())) return;
          yield [];
          checkAt = performance.now() + CHECK_MS;
        }
        const sessions = [...this.#unread].slice(0, BATCH);
        for (const session of sessions) this.#unread.delete(session);
        if (sessions.length) yield sessions;
        else await this.#alarm.sleep(checkAt - performance.now());
      }
    } finally {
      this.close();
    }
  }

  #receive(session: string): void {
    this.#alarm.wake();
    if (this.#unread.add(session).size <= MOST_UNREAD) return;
    this.#host.metrics.droppedStreams.inc();
    this.close();
  }
}
