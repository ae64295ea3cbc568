import { createHash } from 'node:crypto';
import type { LimitClaim, LimitQuery, LimitStore } from '@reins/policy';
import type { Database } from './database.ts';

/** Names can be of any length, and an index entry cannot. */
const digest = (name: string) => createHash('sha256').update(name).digest('base64url');

/** Each method is one call of a function from `migrations/limits.ts`. */
export function limitStore({ query }: Database, namespace: string): LimitStore {
  async function reserve(claims: readonly LimitClaim[], { holder, now }: LimitQuery) {
    const [row] = await query<{ reserved: boolean; used: string[] }>(
      'SELECT reserved, used::text[] FROM reins.reserve_limits($1, $2, $3, $4, $5, $6, $7)',
      [
        namespace,
        digest(holder),
        now,
        claims.map(({ counter }) => digest(counter)),
        claims.map(({ amount }) => amount.toString()),
        claims.map(({ max }) => max?.toString() ?? null),
        claims.map(({ expiresAt }) => expiresAt),
      ],
    );
    return { reserved: row?.reserved === true, used: row?.used.map(BigInt) ?? [] };
  }

  return {
    reserve,
    // Reserving nothing replaces what the holder had. At that time nothing has expired, so no other amount changes.
    release: async (holder) => void (await reserve([], { holder, now: Number.NEGATIVE_INFINITY })),

    async used(counters, { holder, now }) {
      const values = [namespace, digest(holder), now, counters.map(digest)];
      const [row] = await query<{ used: string[] }>('SELECT reins.limits_used($1, $2, $3, $4)::text[] AS used', values);
      return row?.used.map(BigInt) ?? [];
    },
  };
}
