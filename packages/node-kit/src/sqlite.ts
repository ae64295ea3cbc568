import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ConfigError, errorMessage } from '@reins/core';
import { ensureStateDirectory } from './state-directory.ts';
import { errorCode } from './text-file.ts';

/** The part of a better-sqlite3 connection that opening needs. */
interface Connection {
  /** Runs SQL. */
  exec(sql: string): unknown;
  /** Runs a pragma, and gives its first value. */
  pragma(source: string, options: { simple: true }): unknown;
  /** Closes the connection. */
  close(): unknown;
}

/** One kind of SQLite file, and how to bring it to its latest version. */
export interface SqliteFormat {
  /** What the file is, for errors: `session store`. */
  kind: string;
  /** Four ASCII characters that tell this kind of file from any other. */
  applicationId: string;
  /** The SQL of each version. Item `n` takes a file from version `n` to `n + 1`, so a released item never changes. */
  migrations: readonly string[];
}

/** How long to wait for another process's lock. */
export const BUSY_TIMEOUT_MS = 10_000;
const RETRY_MS = 5;
/** Checking every page of a larger file would make opening cost as much as the file is long. */
const MOST_PAGES_TO_CHECK = 256;

/**
 * Opens or creates a private SQLite file (or `:memory:`) in WAL mode with `synchronous = NORMAL`, at the format's
 * latest version. Any number of processes may do so at once. A newer, foreign or corrupt file is a `ConfigError`,
 * and nothing is written to it.
 */
export function openSqlite<Database extends Connection>(
  Driver: new (path: string, options: { timeout: number }) => Database,
  path: string,
  format: SqliteFormat,
): Database {
  if (!path) throw new ConfigError(`The ${format.kind} needs a path.`);
  let database: Database | undefined;
  try {
    if (path !== ':memory:') createPrivately(path);
    database = new Driver(path, { timeout: BUSY_TIMEOUT_MS });
    prepare(database, path, format);
    return database;
  } catch (cause) {
    database?.close();
    if (cause instanceof ConfigError) throw cause;
    throw new ConfigError(describeSqliteFault(cause, path, format.kind), { cause });
  }
}

/** A message for an error of the driver's that names the file and, for damage, the cure. */
export function describeSqliteFault(error: unknown, path: string, kind: string): string {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '')
    ? corruptMessage(path, kind, errorMessage(error))
    : `The ${kind} ${path} cannot be used: ${errorMessage(error)}.`;
}

function corruptMessage(path: string, kind: string, fault: string): string {
  return `The ${kind} ${path} is corrupt (${fault}). Keep the file, and restore it from a backup. Neither a backup nor a new file knows what was recorded since, so check which writes took effect before you ask for any of them again.`;
}

/** Whether another connection's lock was in the way. */
export const isBusy = (error: unknown) => errorCode(error)?.startsWith('SQLITE_BUSY') === true;

function createPrivately(path: string): void {
  ensureStateDirectory(dirname(path));
  try {
    // Never open a file that exists: closing it would drop the locks that SQLite holds on it in this process.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

function prepare(database: Connection, path: string, format: SqliteFormat): void {
  database.exec('BEGIN');
  const version = checkedVersion(database, path, format);
  database.exec('COMMIT');

  switchToWal(database);
  database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216');
  if (version === format.migrations.length) return;

  database.exec('BEGIN IMMEDIATE');
  // Another process may have migrated while this one waited for the lock.
  for (const migration of format.migrations.slice(checkedVersion(database, path, format))) database.exec(migration);
  database.exec(`PRAGMA application_id = ${numericId(format)}; PRAGMA user_version = ${format.migrations.length}`);
  database.exec('COMMIT');
}

function checkedVersion(database: Connection, path: string, format: SqliteFormat): number {
  const { kind, migrations } = format;
  const read = (pragma: string) => database.pragma(pragma, { simple: true });
  const [id, version] = [read('application_id'), Number(read('user_version'))];
  if (id === 0 && version === 0 && read('schema_version') === 0) return 0;
  if (id !== numericId(format)) {
    throw new ConfigError(`${path} is a database of another kind, not a Reins ${kind}. Choose another path.`);
  }
  if (version > migrations.length) {
    throw new ConfigError(
      `The ${kind} ${path} was written by a newer Reins (format version ${version}; this one reads up to ${migrations.length}). Upgrade Reins to open it.`,
    );
  }
  if (version < migrations.length || Number(read('page_count')) <= MOST_PAGES_TO_CHECK) {
    const verdict = String(read('quick_check(1)'));
    if (verdict !== 'ok') throw new ConfigError(corruptMessage(path, kind, verdict.replaceAll('\n', ' ')));
  }
  return version;
}

function numericId({ applicationId }: SqliteFormat): number {
  return Buffer.from(applicationId, 'ascii').readInt32BE();
}

/** SQLite skips its busy timeout when two connections race to switch a new file over. */
function switchToWal(database: Connection): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
