import { randomUUID } from 'node:crypto';
import { ConfigError, type SessionInfo, type SessionQuery, type SessionStore } from '@reins/core';
import type { Database } from './database.ts';
import { conflict, type Leases } from './leases.ts';

export interface PostgresSessionStore extends SessionStore {
  /** Erases the idle sessions that have not changed for this long and wait for nothing. Resolves to their number. */
  prune(retention: { olderThanMs: number }): Promise<number>;
}

type Row = Pick<SessionInfo, 'sessionId' | 'seq' | 'createdAt' | 'updatedAt' | 'held'> & { index: string };

const HELD = 'EXISTS (SELECT FROM reins.leases WHERE journal_id = id AND expires_at > now())';
const SELECT = `
  SELECT id AS "sessionId", seq, created_at AS "createdAt", updated_at AS "updatedAt", index_json AS index, ${HELD} AS held
  FROM reins.journals`;

// One statement, so that a process that stalls holds no lock. Locking the lease's row orders it against a takeover.
const APPEND = `
  WITH lease AS (
    UPDATE reins.leases SET expires_at = now() + $3 * interval '1 millisecond'
    WHERE journal_id = $1 AND owner = $2 RETURNING journal_id
  ), created AS (
    INSERT INTO reins.journals (id, seq, created_at, updated_at, status, pending, index_json, last_batch)
    SELECT journal_id, cardinality($6::text[]), $7, $8, $9, $10, $11, $4 FROM lease WHERE $5::bigint = 0
    ON CONFLICT DO NOTHING RETURNING key
  ), extended AS (
    UPDATE reins.journals
    SET seq = seq + cardinality($6), updated_at = $8, status = $9, pending = $10, index_json = $11, last_batch = $4
    FROM lease WHERE id = journal_id AND seq = $5 RETURNING key
  ), journal AS (
    TABLE created UNION ALL TABLE extended
  ), appended AS (
    INSERT INTO reins.entries SELECT key, $5 + n, json FROM journal, unnest($6) WITH ORDINALITY AS entry (json, n)
  )
  SELECT EXISTS (TABLE lease) AS held, EXISTS (TABLE journal) AS appended`;

const PRUNED_AT_ONCE = 100;
const PRUNE = `
  DELETE FROM reins.journals WHERE key IN (
    SELECT key FROM reins.journals WHERE status = 'idle' AND NOT pending AND updated_at < $1 AND NOT ${HELD}
    LIMIT ${PRUNED_AT_ONCE} FOR UPDATE SKIP LOCKED
  ) RETURNING key`;

/**
 * It has no `isDead`: nothing here can prove that a process on another machine has ended.
 * @internal Its declaration would make users install the driver's types.
 */
export function sessionStore(database: Database, leases: Leases): PostgresSessionStore {
  async function select(condition: string, values: unknown[]): Promise<SessionInfo[]> {
    const rows = await database.query<Row>(`${SELECT} WHERE ${condition}`, values);
    return rows.map(({ index, ...row }) => ({ ...JSON.parse(index), ...row }));
  }

  function page(condition: string, { prefix = '', after = '', status, limit }: SessionQuery = {}) {
    return select(
      `${condition} AND id LIKE $1 AND id > $2 AND ($3::text IS NULL OR status = $3) ORDER BY id LIMIT $4`,
      [`${prefix.replace(/[\\%_]/g, '\\$&')}%`, after, status, rowLimit(limit)],
    );
  }

  /** The answer to a commit can be lost with the connection, and the second try then meets its own batch. */
  async function wasAppended(sessionId: string, batchId: string): Promise<boolean> {
    const sql = 'SELECT FROM reins.journals WHERE id = $1 AND last_batch = $2';
    return (await database.query(sql, [sessionId, batchId])).length > 0;
  }

  return {
    acquire: (sessionId) => leases.acquire(sessionId),

    async append(lease, { expectedSeq, entries, index }) {
      const [first, last] = [entries[0], entries.at(-1)];
      if (!first || !last) return;
      const batchId = randomUUID();
      const isPending = index.approvals.length + index.writes.length + index.startedWrites.length > 0;
      // Waiting out a restart keeps the result of a finished write from becoming unknown.
      const [outcome] = await database.queryPatiently<{ held: boolean; appended: boolean }>(
        APPEND,
        [
          lease.sessionId,
          lease.owner,
          leases.durationMs,
          batchId,
          expectedSeq,
          entries.map((entry) => JSON.stringify(entry)),
          first.time,
          last.time,
          index.status,
          isPending,
          JSON.stringify(index),
        ],
        leases.durationMs,
      );
      if (!outcome?.held) throw leases.lose(lease);
      if (outcome.appended || (await wasAppended(lease.sessionId, batchId))) return;
      throw conflict(lease.sessionId, `is not at entry ${expectedSeq}`);
    },

    async read(sessionId, { after = 0, limit } = {}) {
      const rows = await database.query<{ json: string }>(
        `SELECT entry_json AS json FROM reins.entries
         WHERE journal = (SELECT key FROM reins.journals WHERE id = $1) AND seq > $2 ORDER BY seq LIMIT $3`,
        [sessionId, after, rowLimit(limit)],
      );
      return rows.map(({ json }) => JSON.parse(json));
    },

    info: async (sessionId) => (await select('id = $1', [sessionId]))[0],
    list: (query) => page('true', query),
    pending: (query) => page('pending', query),

    async delete(sessionId) {
      const lease = await leases.acquire(sessionId);
      try {
        const [held] = await database.query(
          `WITH lease AS (SELECT journal_id FROM reins.leases WHERE journal_id = $1 AND owner = $2 FOR UPDATE),
           erased AS (DELETE FROM reins.journals USING lease WHERE id = journal_id)
           TABLE lease`,
          [sessionId, lease.owner],
        );
        if (!held) throw leases.lose(lease);
      } finally {
        await lease.release();
      }
    },

    async prune({ olderThanMs }) {
      if (!(olderThanMs >= 0)) throw new ConfigError(`olderThanMs must be 0 or more, and is ${olderThanMs}.`);
      const before = Math.max(0, Math.floor(Date.now() - olderThanMs));
      for (let erased = 0; ; ) {
        const { length } = await database.query(PRUNE, [before]);
        erased += length;
        if (length < PRUNED_AT_ONCE) return erased;
      }
    },
  };
}

function rowLimit(limit: number | undefined): number | undefined {
  return Number.isFinite(limit) ? limit : undefined;
}
