import type { MemoryRecord, MemoryStore } from '@reins/memory';
import type { Database } from './database.ts';

const COLUMNS = 'id, created_at AS "createdAt", record_json AS json';

const UPSERT = `
  INSERT INTO reins.memories VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
  ON CONFLICT (namespace, scope, key) DO UPDATE
  SET type = $5, updated_at = $7, record_json = $8, keywords = $9, terms = $10
  RETURNING ${COLUMNS}`;

/** What BM25 makes of a term that counts four times. */
const KEYWORD_WEIGHT = 1.7;

// Each term that a record holds adds its rarity: BM25's inverse document frequency.
const SEARCH = `
  WITH hits AS (
    SELECT scope, key, term = ANY (keywords) AS is_keyword, count(*) OVER (PARTITION BY term) AS holders
    FROM reins.memories, unnest($2::text[]) AS term
    WHERE namespace = $1 AND terms && $2 AND term = ANY (terms)
  ), scores AS (
    SELECT scope, key, sum(
      ln(1 + (total - holders + 0.5)::float8 / (holders + 0.5)) * CASE WHEN is_keyword THEN ${KEYWORD_WEIGHT} ELSE 1 END
    ) AS score
    FROM hits, (SELECT count(*) AS total FROM reins.memories WHERE namespace = $1) AS everything
    GROUP BY scope, key
  )
  SELECT ${COLUMNS} FROM scores JOIN reins.memories USING (scope, key)
  WHERE namespace = $1 ORDER BY score DESC, updated_at DESC LIMIT $3`;

export function memoryStore({ query }: Database, namespace: string): MemoryStore {
  async function records(sql: string, values: unknown[]): Promise<MemoryRecord[]> {
    const rows = await query<{ id: string; createdAt: number; json: string }>(sql, [namespace, ...values]);
    return rows.map(({ json, ...kept }) => ({ ...JSON.parse(json), ...kept }));
  }
  const where = (condition: string, values: unknown[]) =>
    records(`SELECT ${COLUMNS} FROM reins.memories WHERE namespace = $1 AND ${condition}`, values);

  return {
    async upsert(record, contentTerms) {
      const { scope, keyNormalized, id, type, createdAt, updatedAt, keywords } = record;
      const terms = [...new Set([...keywords, ...contentTerms])];
      const values = [scope, keyNormalized, id, type, createdAt, updatedAt, JSON.stringify(record), keywords, terms];
      return (await records(UPSERT, values))[0] as MemoryRecord;
    },
    get: async (scope, key) => (await where('scope = $2 AND key = $3', [scope, key]))[0],
    list: ({ scope, types, limit } = {}) =>
      where(
        '($2::text IS NULL OR scope = $2) AND ($3::text[] IS NULL OR type = ANY ($3)) ORDER BY updated_at DESC, key LIMIT $4',
        [scope, types, limit],
      ),
    search: (terms, limit) => records(SEARCH, [[...new Set(terms)], limit]),
    async delete(scope, keys) {
      const sql = 'DELETE FROM reins.memories WHERE namespace = $1 AND scope = $2 AND key = ANY ($3) RETURNING key';
      return (await query(sql, [namespace, scope, keys])).length;
    },
  };
}
