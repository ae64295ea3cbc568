import { randomBytes } from 'node:crypto';
import type { Bus } from '@reins/http';
import type pg from 'pg';
import type { Server } from './database.ts';

type Listener = (message: string) => void;

const RECONNECT_MS = 500;
const MOST_UNSENT = 10_000;
const MOST_NOTIFY_BYTES = 7999;
/** The sender; a serial number, since PostgreSQL merges equal notifications; and the length of the topic. */
const HEADER = /^(\w+) \d+ (\d+) /;

/** LISTEN and NOTIFY on one connection. What is published while a batch is on its way goes in the next. */
export class NotifyBus implements Bus {
  readonly #server: Server;
  readonly #self = randomBytes(6).toString('hex');
  readonly #listeners = new Map<string, Set<Listener>>();
  #client: pg.Client | undefined;
  #unsent: string[] = [];
  #sending: Promise<void> | undefined;
  #reconnection: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(server: Server) {
    this.#server = server;
  }

  async connect(): Promise<void> {
    const client = new this.#server.driver.Client(this.#server.config);
    client.on('error', (error) => this.#drop(client, error));
    client.on('notification', ({ payload = '' }) => this.#receive(payload));
    try {
      await client.connect();
      await client.query('SET synchronous_commit = off; LISTEN reins');
      if (!this.#closed) this.#client = client;
    } finally {
      if (this.#client !== client) void client.end();
    }
  }

  publish(topic: string, message: string): void {
    const payload = `${this.#self} ${this.#unsent.length} ${topic.length} ${topic}${message}`;
    // One payload that PostgreSQL refuses would take its whole batch with it.
    const fits = Buffer.byteLength(payload) <= MOST_NOTIFY_BYTES && !payload.includes('\0');
    if (this.#client && fits && this.#unsent.length < MOST_UNSENT) {
      this.#unsent.push(payload);
      this.#sending ??= this.#send();
    }
    this.#deliver(topic, message);
  }

  subscribe(topic: string, listener: Listener): () => void {
    const subscription: Listener = (message) => listener(message);
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(subscription));
    return () => {
      if (listeners.delete(subscription) && !listeners.size) this.#listeners.delete(topic);
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#reconnection);
    await this.#sending;
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  async #send(): Promise<void> {
    for (let client = this.#client; client && this.#unsent.length; client = this.#client) {
      await client
        .query("SELECT count(pg_notify('reins', payload)) FROM unnest($1::text[]) AS payload", [this.#unsent.splice(0)])
        .catch(this.#drop.bind(this, client));
    }
    this.#sending = undefined;
  }

  #receive(payload: string): void {
    const [header, sender, topicLength] = HEADER.exec(payload) ?? [];
    if (!header || sender === this.#self) return;
    const topicEnd = header.length + Number(topicLength);
    this.#deliver(payload.slice(header.length, topicEnd), payload.slice(topicEnd));
  }

  #deliver(topic: string, message: string): void {
    for (const listener of [...(this.#listeners.get(topic) ?? [])]) {
      try {
        listener(message);
      } catch (error) {
        this.#server.logger.error('A listener on the event bus threw.', { error });
      }
    }
  }

  #drop(client: pg.Client, error: unknown): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    this.#unsent = [];
    this.#server.warn('The event bus', error);
    void client.end();
    this.#reconnectSoon();
  }

  #reconnectSoon(): void {
    if (this.#closed) return;
    this.#reconnection = setTimeout(() => this.connect().catch(() => this.#reconnectSoon()), RECONNECT_MS);
  }
}
