import type { SessionIndex } from '@reins/core';
import type { SqliteFormat } from '@reins/node-kit';
import type { Database } from 'better-sqlite3';

export const SESSIONS_FORMAT: SqliteFormat = {
  kind: 'session store',
  applicationId: 'RNse',
  migrations: [
    `CREATE TABLE sessions (
       key INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       seq INTEGER NOT NULL,
       created_at INTEGER NOT NULL,
       updated_at INTEGER NOT NULL,
       status TEXT NOT NULL,
       pending INTEGER NOT NULL,
       index_json TEXT NOT NULL
     );
     CREATE INDEX sessions_by_status ON sessions (status, id);
     CREATE INDEX pending_sessions ON sessions (id) WHERE pending;
     CREATE TABLE entries (
       session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
       seq INTEGER NOT NULL,
       entry_json TEXT NOT NULL,
       PRIMARY KEY (session, seq)
     );
     CREATE TABLE leases (
       session_id TEXT PRIMARY KEY,
       owner TEXT NOT NULL
     ) WITHOUT ROWID;`,
  ],
};

export interface SessionRow {
  sessionId: string;
  seq: number;
  createdAt: number;
  updatedAt: number;
  index: string;
  owner: string | null;
}

interface Page {
  prefix: string;
  after: string;
  status: SessionIndex['status'] | null;
  limit: number;
}

const SELECT_SESSIONS = `
  SELECT id AS sessionId, seq, created_at AS createdAt, updated_at AS updatedAt, index_json AS "index", owner
  FROM sessions LEFT JOIN leases ON session_id = id`;

// No UTF-8 text holds the byte FF, so the range is exactly the ids with this prefix.
const PAGE = `id >= max(@prefix, @after) AND id <> @after AND id < @prefix || CAST(x'ff' AS TEXT)
  ORDER BY id LIMIT @limit`;

/** @internal The driver's statement type has no name that a declaration file could use. */
export function prepareStatements(database: Database) {
  const sessionsWhere = <Parameter>(condition: string) =>
    database.prepare<[Parameter], SessionRow>(`${SELECT_SESSIONS} WHERE ${condition}`);
  return {
    session: sessionsWhere<string>('id = ?'),
    all: sessionsWhere<Page>(PAGE),
    withStatus: sessionsWhere<Page>(`status = @status AND ${PAGE}`),
    pending: sessionsWhere<Page>(`pending AND status = coalesce(@status, status) AND ${PAGE}`),
    settledBefore: sessionsWhere<{ after: string; time: number; limit: number }>(
      `status = 'idle' AND NOT pending AND updated_at < @time AND id > @after ORDER BY id LIMIT @limit`,
    ),
    lastSeq: database.prepare<[string], number>('SELECT seq FROM sessions WHERE id = ?').pluck(),
    saveSession: database
      .prepare<object, number>(
        `INSERT INTO sessions (id, seq, created_at, updated_at, status, pending, index_json)
         VALUES (@sessionId, @seq, coalesce(@firstTime, 0), coalesce(@lastTime, 0), @status, @pending, @index)
         ON CONFLICT (id) DO UPDATE SET
           seq = @seq, updated_at = coalesce(@lastTime, updated_at), status = @status, pending = @pending, index_json = @index
         RETURNING key`,
      )
      .pluck(),
    deleteSession: database.prepare('DELETE FROM sessions WHERE id = ?'),
    addEntry: database.prepare('INSERT INTO entries (session, seq, entry_json) VALUES (?, ?, ?)'),
    entries: database
      .prepare<[sessionId: string, after: number, limit: number], string>(
        `SELECT entry_json FROM entries
         WHERE session = (SELECT key FROM sessions WHERE id = ?) AND seq > ? ORDER BY seq LIMIT ?`,
      )
      .pluck(),
    holder: database.prepare<[string], string>('SELECT owner FROM leases WHERE session_id = ?').pluck(),
    takeLease: database.prepare('INSERT OR REPLACE INTO leases (session_id, owner) VALUES (?, ?)'),
    dropLease: database.prepare('DELETE FROM leases WHERE session_id = ? AND owner = ?'),
    dropLeasesOf: database.prepare('DELETE FROM leases WHERE owner = ?'),
  };
}
