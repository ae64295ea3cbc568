import { openSqlite, SqliteAccess } from '@reins/node-kit';
import Database from 'better-sqlite3';

export type Connection = Database.Database;

/** For a write that somebody is told of, and which must therefore outlast a power cut. */
export const DURABLE = { durable: true };

const VERSION_1 = `
  CREATE TABLE tokens (
    id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, tenant TEXT NOT NULL, user TEXT NOT NULL,
    can_approve INTEGER NOT NULL, created_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE sessions (
    key TEXT PRIMARY KEY, tenant TEXT NOT NULL, created_by TEXT NOT NULL, created_at INTEGER NOT NULL,
    title TEXT NOT NULL DEFAULT '', last_event_seq INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX sessions_by_age ON sessions (tenant, created_at, key);

  CREATE TABLE runs (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, tenant TEXT NOT NULL, idempotency_key TEXT,
    created_at INTEGER NOT NULL, attempt INTEGER NOT NULL DEFAULT 0, ended_at INTEGER,
    request TEXT NOT NULL, result TEXT
  ) STRICT;
  CREATE UNIQUE INDEX runs_by_key ON runs (tenant, idempotency_key) WHERE idempotency_key IS NOT NULL;
  CREATE INDEX runs_by_session ON runs (session, ended_at);
  CREATE INDEX unfinished_runs ON runs (tenant, session, created_at) WHERE ended_at IS NULL;
  CREATE INDEX ended_runs ON runs (ended_at) WHERE ended_at IS NOT NULL;

  CREATE TABLE events (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, seq INTEGER NOT NULL, time INTEGER NOT NULL,
    event TEXT NOT NULL, PRIMARY KEY (session, seq)
  ) STRICT;
  CREATE INDEX events_by_age ON events (time);

  CREATE TABLE usage (
    tenant TEXT NOT NULL, period TEXT NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
    PRIMARY KEY (tenant, period)
  ) STRICT, WITHOUT ROWID;`;

const AUDIT_WEBHOOKS_BUDGETS = `
  CREATE TABLE audit (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL, tenant TEXT NOT NULL, session TEXT NOT NULL,
    session_owner TEXT NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL, tool TEXT NOT NULL, user TEXT NOT NULL,
    outcome TEXT NOT NULL, undo_of TEXT, deleted_by TEXT, deleted_at INTEGER, facts TEXT NOT NULL, details TEXT,
    UNIQUE (tenant, id)
  ) STRICT;
  CREATE INDEX audit_by_age ON audit (tenant, at);
  CREATE INDEX audit_by_session ON audit (session);
  CREATE INDEX audit_undos ON audit (tenant, undo_of) WHERE undo_of IS NOT NULL;

  CREATE TABLE webhooks (
    id TEXT PRIMARY KEY, created_at INTEGER NOT NULL, due_at INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX webhooks_by_due ON webhooks (due_at);

  CREATE TABLE budgets (tenant TEXT PRIMARY KEY, usd REAL NOT NULL) STRICT, WITHOUT ROWID;`;

const VERSION_2 = `
  ALTER TABLE tokens ADD COLUMN roles TEXT;
  ALTER TABLE tokens ADD COLUMN own_sessions INTEGER NOT NULL DEFAULT 0;

  ALTER TABLE sessions ADD COLUMN updated_at INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE sessions ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE sessions ADD COLUMN projected_seq INTEGER;
  UPDATE sessions SET updated_at = coalesce(
    (SELECT max(coalesce(ended_at, runs.created_at)) FROM runs WHERE session = key), created_at
  );
  CREATE INDEX sessions_by_activity ON sessions (tenant, updated_at, key);
  CREATE INDEX unprojected_sessions ON sessions (key) WHERE projected_seq IS NULL;

  ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT '';
  ALTER TABLE runs ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN may_write INTEGER NOT NULL DEFAULT 0;
  UPDATE runs SET kind = coalesce(request ->> 'kind', ''), bytes = octet_length(request) WHERE ended_at IS NULL;
  DROP INDEX unfinished_runs;
  CREATE INDEX unfinished_runs ON runs (tenant, session, attempt, bytes, ended_at) WHERE ended_at IS NULL;
  CREATE INDEX inbox ON runs (session, position, id, kind, attempt, bytes, idempotency_key, created_at, ended_at)
    WHERE ended_at IS NULL;

  CREATE TABLE daily_usage (
    tenant TEXT NOT NULL, day TEXT NOT NULL, model TEXT NOT NULL, input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL, cost_usd REAL NOT NULL, unpriced_calls INTEGER NOT NULL,
    PRIMARY KEY (tenant, day, model)
  ) STRICT, WITHOUT ROWID;`;

const FORMAT = {
  kind: 'server database',
  applicationId: 'RnSv',
  migrations: [VERSION_1, VERSION_2 + AUDIT_WEBHOOKS_BUDGETS],
};

/** Statements are prepared on `database`, and run through `access`. */
export function openDatabase(path: string): { database: Connection; access: SqliteAccess } {
  const database = openSqlite(Database, path, FORMAT);
  // An erased session must not linger in free pages.
  database.pragma('secure_delete = ON');
  database.pragma('cache_size = -2048');
  return { database, access: new SqliteAccess(database, path, FORMAT.kind) };
}
