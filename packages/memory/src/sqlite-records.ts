import { openSqlite, SqliteAccess, type SqliteFormat } from '@reins/node-kit';
import type Driver from 'better-sqlite3';
import { prepareSearch } from './sqlite-search.ts';
import type { MemoryQuery, MemoryRecord, MemoryScope } from './store.ts';

export const FORMAT: SqliteFormat = {
  kind: 'memory store',
  applicationId: 'RnsM',
  migrations: [
    `CREATE TABLE memories (
      row INTEGER PRIMARY KEY,
      id TEXT NOT NULL,
      scope TEXT NOT NULL,
      type TEXT NOT NULL,
      key_normalized TEXT NOT NULL,
      title TEXT NOT NULL,
      content TEXT NOT NULL,
      tags TEXT NOT NULL,
      keywords TEXT NOT NULL,
      created_at INTEGER NOT NULL,
      updated_at INTEGER NOT NULL,
      UNIQUE (scope, key_normalized)
    ) STRICT;
    CREATE INDEX memories_by_age ON memories (updated_at, scope, type);
    CREATE VIRTUAL TABLE memory_terms USING fts5 (keywords, body, tokenize = 'ascii');
    INSERT INTO memory_terms (memory_terms, rank) VALUES ('secure-delete', 1);`,
  ],
};

type Row = Omit<MemoryRecord, 'tags' | 'keywords'> & { tags: string; keywords: string };

const SELECT = `SELECT id, scope, type, key_normalized AS keyNormalized, title, content, tags, keywords,
  created_at AS createdAt, updated_at AS updatedAt FROM memories`;

const toRecord = (row: Row): MemoryRecord => ({
  ...row,
  tags: JSON.parse(row.tags),
  keywords: JSON.parse(row.keywords),
});

export type Records = ReturnType<typeof openRecords>;

/** The store's operations on an open file. */
export function openRecords(driver: typeof Driver, path: string) {
  const database = openSqlite(driver, path, FORMAT);
  database.pragma('secure_delete = ON');
  const byKey = database.prepare<[string, string], Row>(`${SELECT} WHERE scope = ? AND key_normalized = ?`);
  const byRow = database.prepare<[number], Row>(`${SELECT} WHERE row = ?`);
  const listed = database.prepare<[object], Row>(
    `${SELECT} WHERE (:scope IS NULL OR scope = :scope) AND (:types IS NULL OR type IN (SELECT value FROM json_each(:types)))
    ORDER BY updated_at DESC LIMIT :limit`,
  );
  const insertRecord = database.prepare(
    `INSERT INTO memories VALUES
    (NULL, :id, :scope, :type, :keyNormalized, :title, :content, :tags, :keywords, :createdAt, :updatedAt)`,
  );
  const insertTerms = database.prepare('INSERT INTO memory_terms (rowid, keywords, body) VALUES (?, ?, ?)');
  const deleteRecord = database
    .prepare('DELETE FROM memories WHERE scope = ? AND key_normalized = ? RETURNING row')
    .pluck();
  const deleteTerms = database.prepare('DELETE FROM memory_terms WHERE rowid = ?');
  const findRows = prepareSearch(database);

  function erase(scope: MemoryScope, key: string): boolean {
    const row = deleteRecord.get(scope, key);
    if (row !== undefined) deleteTerms.run(row);
    return row !== undefined;
  }

  // A replaced record takes a new row, so that rows are in the order of their last save.
  function upsert(record: MemoryRecord, contentTerms: readonly string[]): MemoryRecord {
    const { id, createdAt } = byKey.get(record.scope, record.keyNormalized) ?? record;
    erase(record.scope, record.keyNormalized);
    const row = {
      ...record,
      id,
      createdAt,
      tags: JSON.stringify(record.tags),
      keywords: JSON.stringify(record.keywords),
    };
    insertTerms.run(insertRecord.run(row).lastInsertRowid, record.keywords.join(' '), contentTerms.join(' '));
    return toRecord(row);
  }

  const search = database.transaction((terms: readonly string[], limit: number) =>
    findRows(terms, limit).flatMap((row) => byRow.all(row).map(toRecord)),
  );
  const access = new SqliteAccess(database, path, FORMAT.kind);

  return {
    upsert: (record: MemoryRecord, contentTerms: readonly string[]) => access.write(() => upsert(record, contentTerms)),

    async get(scope: MemoryScope, key: string): Promise<MemoryRecord | undefined> {
      const row = await access.read(() => byKey.get(scope, key));
      return row && toRecord(row);
    },

    list({ scope, types, limit = -1 }: MemoryQuery = {}): Promise<MemoryRecord[]> {
      const query = { scope: scope ?? null, types: types ? JSON.stringify(types) : null, limit };
      return access.read(() => listed.all(query).map(toRecord));
    },

    search: (terms: readonly string[], limit: number) => access.read(() => search(terms, limit)),

    async delete(scope: MemoryScope, keys: readonly string[]): Promise<number> {
      const erased = await access.write(() => keys.filter((key) => erase(scope, key)).length);
      // Until a checkpoint, the text is still in the file and its log.
      if (erased) await access.emptyLog();
      return erased;
    },

    close: () => access.close(),
  };
}
