import { createHash } from 'node:crypto';
import type { LimitQuery, LimitStore } from '@reins/policy';
import type { Database, Query } from './database.ts';

// `limit_totals` holds the sum of each counter's reservations, so that a check does not add them up again.
const USED = `
  SELECT (
    COALESCE((SELECT total FROM reins.limit_totals WHERE namespace = $1 AND counter = asked.counter), 0)
    - COALESCE((
        SELECT sum(amount) FROM reins.limit_reservations
        WHERE namespace = $1 AND counter = asked.counter AND expires_at <= $4), 0)
    - COALESCE((
        SELECT CASE WHEN expires_at > $4 THEN amount END FROM reins.limit_reservations
        WHERE namespace = $1 AND holder = $3 AND counter = asked.counter), 0)
  )::text AS used
  FROM unnest($2::text[]) WITH ORDINALITY AS asked (counter, position) ORDER BY position`;

const INSERT = `
  WITH added AS (
    INSERT INTO reins.limit_reservations (namespace, holder, counter, amount, expires_at)
    SELECT $1, $2, * FROM unnest($3::text[], $4::numeric[], $5::float8[]) RETURNING counter, amount
  )
  INSERT INTO reins.limit_totals AS totals SELECT $1, counter, amount FROM added WHERE amount > 0
  ON CONFLICT (namespace, counter) DO UPDATE SET total = totals.total + excluded.total`;

const deleteWhere = (condition: string) => `
  WITH removed AS (
    DELETE FROM reins.limit_reservations WHERE namespace = $1 AND ${condition} RETURNING counter, amount
  ), sums AS (
    SELECT counter, sum(amount) AS amount FROM removed GROUP BY counter
  ), emptied AS (
    DELETE FROM reins.limit_totals AS totals USING sums
    WHERE namespace = $1 AND totals.counter = sums.counter AND total = amount
  )
  UPDATE reins.limit_totals AS totals SET total = total - amount FROM sums
  WHERE namespace = $1 AND totals.counter = sums.counter AND total <> amount`;

const DELETE_EXPIRED = deleteWhere('expires_at <= $2');
const DELETE_HELD = deleteWhere('holder = $2');

/** Names can be of any length, and an index entry cannot. */
const digest = (name: string) => createHash('sha256').update(name).digest('base64url');

export function limitStore(database: Database, namespace: string): LimitStore {
  // One lock for the namespace lets a reservation span several counters, and prune all the others, with no deadlock.
  const change = <Result>(work: (query: Query) => Promise<Result>) => database.exclusively(`limits ${namespace}`, work);

  async function usedByOthers(query: Query, counters: string[], { holder, now }: LimitQuery): Promise<bigint[]> {
    const rows = await query<{ used: string }>(USED, [namespace, counters, digest(holder), now]);
    return rows.map(({ used }) => BigInt(used));
  }

  return {
    used: (counters, asker) => usedByOthers(database.query, counters.map(digest), asker),

    reserve: (claims, asker) =>
      change(async (query) => {
        const holder = digest(asker.holder);
        const counters = claims.map(({ counter }) => digest(counter));
        await query(DELETE_EXPIRED, [namespace, asker.now]);
        const used = await usedByOthers(query, counters, asker);
        const reserved = claims.every(({ amount, max }, n) => max === undefined || (used[n] ?? 0n) + amount <= max);
        if (reserved) {
          const amounts = claims.map(({ amount }) => String(amount));
          await query(DELETE_HELD, [namespace, holder]);
          await query(INSERT, [namespace, holder, counters, amounts, claims.map(({ expiresAt }) => expiresAt)]);
        }
        return { reserved, used };
      }),

    release: (holder) => change(async (query) => void (await query(DELETE_HELD, [namespace, digest(holder)]))),
  };
}
