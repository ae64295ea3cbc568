import { setTimeout as sleep } from 'node:timers/promises';
import { ConfigError, errorMessage, isRecord, type Logger, ReinsError } from '@reins/core';
import type pg from 'pg';

/** Where the database is, and how to reach it. */
export interface Server {
  driver: typeof pg;
  config: pg.ClientConfig;
  /** Its address, without credentials. */
  name: string;
  logger: Logger;
  fault(cause: unknown): ReinsError;
  warn(task: string, cause: unknown): void;
}

export type Query = <Row = unknown>(sql: string, values?: unknown[]) => Promise<Row[]>;

const DEADLOCK = '40P01';
/** Connection faults, a server that is stopping or starting, too many connections, and a standby. */
const OUTAGE = /^(08|57P0|53300|25006)/;
const RETRY_MS = 250;
/** A process that stalls inside a transaction would keep its locks from all the others. */
const BEGIN = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'";

export async function locate(url: string, logger: Logger): Promise<Server> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new ConfigError('The database URL must look like postgres://user:password@host:5432/database.');
  }
  const { default: driver } = await import('pg');
  const config = {
    connectionString: url,
    application_name: 'reins',
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
  const name = `PostgreSQL at ${addressOf(driver, config)}`;
  const fault = (cause: unknown) =>
    cause instanceof ReinsError
      ? cause
      : new ReinsError('store_failed', `${name} cannot be used: ${errorMessage(cause) || codeOf(cause)}.`, { cause });
  return {
    driver,
    config,
    name,
    logger,
    fault,
    warn: (task, cause) => logger.warn(`${task} failed. ${fault(cause).message}`),
  };
}

function addressOf(driver: typeof pg, config: pg.ClientConfig): string {
  try {
    const { host, port, database } = new driver.Client(config);
    return `${host}:${port}/${database}`;
  } catch (error) {
    throw new ConfigError(`The database URL cannot be used: ${errorMessage(error)}.`);
  }
}

function codeOf(error: unknown): string {
  return isRecord(error) ? String(error.code) : '';
}

/** A pool whose faults are `store_failed` errors, and which outlives a restart of the server. */
export class Database {
  readonly server: Server;
  readonly #pool: pg.Pool;

  constructor(server: Server, connections: number) {
    const { Pool, TypeOverrides, types } = server.driver;
    const parsers = new TypeOverrides();
    parsers.setTypeParser(types.builtins.INT8, Number);
    this.server = server;
    this.#pool = new Pool({ ...server.config, max: connections, types: parsers });
    this.#pool.on('error', (error) => server.warn('An idle connection', error));
    // A connection that is in use reports its end through its next query.
    this.#pool.on('connect', (client) => client.on('error', () => {}));
  }

  /** One statement, which is its own transaction. */
  readonly query: Query = async (sql, values) => {
    try {
      return (await this.#pool.query(sql, values)).rows;
    } catch (error) {
      if (codeOf(error) === DEADLOCK) return this.query(sql, values);
      throw this.server.fault(error);
    }
  };

  /** For a statement that is safe to repeat: waits this long for a server that is away. */
  async queryPatiently<Row>(sql: string, values: unknown[], patienceMs: number): Promise<Row[]> {
    const deadline = performance.now() + patienceMs;
    for (; ; await sleep(RETRY_MS)) {
      try {
        return await this.query<Row>(sql, values);
      } catch (error) {
        const { cause } = error as ReinsError;
        const refused = cause instanceof this.server.driver.DatabaseError && !OUTAGE.test(codeOf(cause));
        if (refused || this.#pool.ending || performance.now() > deadline) throw error;
      }
    }
  }

  /** Runs `work` in a transaction that excludes every other under the same `lock`. */
  async exclusively<Result>(lock: string, work: (query: Query) => Promise<Result>): Promise<Result> {
    let client: pg.PoolClient | undefined;
    try {
      const connection = await this.#pool.connect();
      client = connection;
      await client.query(BEGIN);
      await client.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`reins ${lock}`]);
      const result = await work(async (sql, values) => (await connection.query(sql, values)).rows);
      await client.query('COMMIT');
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection rolls back, whatever state it is in.
      client?.release(true);
      throw this.server.fault(error);
    }
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}
