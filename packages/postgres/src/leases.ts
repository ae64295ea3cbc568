import { randomUUID } from 'node:crypto';
import { ReinsError, type SessionLease } from '@reins/core';
import type { Database } from './database.ts';

// Only the database's clock is read, so the machines' clocks need not agree.
const ACQUIRE = `
  INSERT INTO reins.leases AS lease VALUES ($1, $2, now() + $3 * interval '1 millisecond')
  ON CONFLICT (journal_id) DO UPDATE SET owner = excluded.owner, expires_at = excluded.expires_at
  WHERE lease.expires_at <= now()
  RETURNING owner`;
const THESE_LEASES = '(journal_id, owner) IN (SELECT * FROM unnest($1::text[], $2::uuid[]))';
const RENEW = `UPDATE reins.leases SET expires_at = now() + $3 * interval '1 millisecond' WHERE ${THESE_LEASES} RETURNING owner`;
const RELEASE = `DELETE FROM reins.leases WHERE ${THESE_LEASES}`;

export function conflict(sessionId: string, state: string): ReinsError {
  return new ReinsError('session_conflict', `Session ${sessionId} ${state}.`);
}

function columnsOf(leases: SessionLease[]): [string[], string[]] {
  return [leases.map(({ sessionId }) => sessionId), leases.map(({ owner }) => owner)];
}

/** The leases of one process, renewed together. One that has run out still counts until somebody else takes it. */
export class Leases {
  readonly durationMs: number;
  readonly #database: Database;
  readonly #renewals: Database;
  readonly #held = new Map<SessionLease, AbortController>();
  readonly #timer: NodeJS.Timeout;
  #renewing = false;

  constructor(database: Database, renewals: Database, durationMs: number) {
    this.#database = database;
    this.#renewals = renewals;
    this.durationMs = durationMs;
    this.#timer = setInterval(() => this.#renew(), durationMs / 5).unref();
  }

  async acquire(sessionId: string): Promise<SessionLease> {
    const owner = randomUUID();
    const [taken] = await this.#database.query(ACQUIRE, [sessionId, owner, this.durationMs]);
    if (!taken) throw conflict(sessionId, 'is held by another run. Wait until that run ends, or its lease runs out');
    const loss = new AbortController();
    const release = () => this.#release([lease], this.durationMs);
    const lease: SessionLease = { sessionId, owner, signal: loss.signal, release };
    this.#held.set(lease, loss);
    return lease;
  }

  /** False once the lease has been given back, even if the database could not be told. */
  holds(lease: SessionLease): boolean {
    return this.#held.has(lease);
  }

  /** Tells the holder that it has been displaced. */
  lose(lease: SessionLease): ReinsError {
    const error = conflict(lease.sessionId, 'is no longer held by this run');
    const loss = this.#held.get(lease);
    this.#held.delete(lease);
    loss?.abort(error);
    return error;
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#release([...this.#held.keys()], 0);
  }

  /** It never fails: a lease that could not be given back runs out. */
  async #release(leases: SessionLease[], patienceMs: number): Promise<void> {
    const held = leases.filter((lease) => this.#held.delete(lease));
    if (!held.length) return;
    await this.#database
      .queryPatiently(RELEASE, columnsOf(held), patienceMs)
      .catch((error) => this.#database.server.warn('Releasing a session', error));
  }

  async #renew(): Promise<void> {
    if (this.#renewing || !this.#held.size) return;
    this.#renewing = true;
    try {
      const leases = [...this.#held.keys()];
      const rows = await this.#renewals.query<{ owner: string }>(RENEW, [...columnsOf(leases), this.durationMs]);
      const renewed = new Set(rows.map(({ owner }) => owner));
      for (const lease of leases) if (!renewed.has(lease.owner)) this.lose(lease);
    } catch (error) {
      this.#database.server.warn('Renewing leases', error);
    } finally {
      this.#renewing = false;
    }
  }
}
