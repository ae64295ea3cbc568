import type {
  Admission,
  AdmissionResult,
  NewRun,
  RecordStore,
  RunRecord,
  SessionRecord,
  TenantUsage,
} from '@reins/http';
import type { Database, Query } from './database.ts';

type RunRow = Pick<RunRecord, 'id' | 'session' | 'tenant' | 'createdAt' | 'attempt'> & {
  idempotencyKey: string | null;
  request: string;
  result: string | null;
};

const SESSIONS = `
  SELECT key, tenant, created_by AS "createdBy", created_at AS "createdAt", title, last_event_seq AS "lastEventSeq"
  FROM reins.sessions`;

const RUNS = `
  SELECT id, session, tenant, idempotency_key AS "idempotencyKey", created_at AS "createdAt", attempt,
    request_json AS request, result_json AS result
  FROM reins.runs`;

const LOAD = `
  SELECT count(*) AS runs, count(DISTINCT session) AS sessions, coalesce(bool_or(session = $2), false) AS "isBusy"
  FROM reins.runs WHERE tenant = $1 AND ended_at IS NULL`;

const ADD_RUN = `
  WITH found AS (
    UPDATE reins.sessions SET title = coalesce(nullif(title, ''), $7) WHERE key = $2 RETURNING key
  )
  INSERT INTO reins.runs (id, session, tenant, idempotency_key, created_at, request_json)
  SELECT $1, key, $3, $4, $5, $6 FROM found RETURNING id`;

// The session's row stays locked until the commit, so events become visible in the order of their numbers.
const PROGRESS = `
  WITH run AS (
    UPDATE reins.runs SET result_json = $5, ended_at = CASE WHEN $5::text IS NOT NULL THEN $3::bigint END
    WHERE id = $1 AND attempt = $2 AND ended_at IS NULL RETURNING session
  ), numbered AS (
    UPDATE reins.sessions SET last_event_seq = last_event_seq + cardinality($4::text[])
    FROM run WHERE key = session RETURNING key, tenant, last_event_seq
  ), stored AS (
    INSERT INTO reins.events
    SELECT key, last_event_seq - cardinality($4) + n, $3, json FROM numbered, unnest($4) WITH ORDINALITY AS event (json, n)
  ), spent AS (
    INSERT INTO reins.usage AS usage SELECT tenant, $6, $7, $8 FROM numbered WHERE $6::text IS NOT NULL
    ON CONFLICT (tenant, period) DO UPDATE
    SET input_tokens = usage.input_tokens + $7, output_tokens = usage.output_tokens + $8
  )
  SELECT last_event_seq AS seq FROM numbered`;

const PRUNED_AT_ONCE = 5000;

async function runsWhere(query: Query, condition: string, values: unknown[]): Promise<RunRecord[]> {
  const rows = await query<RunRow>(`${RUNS} WHERE ${condition}`, values);
  return rows.map(({ idempotencyKey, request, result, ...run }) => ({
    ...run,
    request: JSON.parse(request),
    ...(idempotencyKey !== null && { idempotencyKey }),
    ...(result !== null && { result: JSON.parse(result) }),
  }));
}

async function runByKey(query: Query, tenant: string, key: string): Promise<RunRecord | undefined> {
  return (await runsWhere(query, 'tenant = $1 AND idempotency_key = $2', [tenant, key]))[0];
}

async function admit(query: Query, run: NewRun, admission: Admission): Promise<AdmissionResult> {
  const { id, session, tenant, idempotencyKey, createdAt, request } = run;
  const { title = '', maxConcurrent = Infinity, maxQueued = Infinity } = admission;
  const earlier = idempotencyKey === undefined ? undefined : await runByKey(query, tenant, idempotencyKey);
  if (earlier) return { outcome: 'duplicate', run: earlier };

  const [load] = await query<{ runs: number; sessions: number; isBusy: boolean }>(LOAD, [tenant, session]);
  if (load?.isBusy && load.runs - load.sessions >= maxQueued) return { outcome: 'too_many_queued' };
  if (load && !load.isBusy && load.sessions >= maxConcurrent) {
    const [exists] = await query(`${SESSIONS} WHERE key = $1`, [session]);
    return { outcome: exists ? 'too_many_concurrent' : 'no_session' };
  }

  const [added] = await query(ADD_RUN, [
    id,
    session,
    tenant,
    idempotencyKey,
    createdAt,
    JSON.stringify(request),
    title,
  ]);
  return added ? { outcome: 'added', run: { ...run, attempt: 0 } } : { outcome: 'no_session' };
}

export function recordStore(database: Database): RecordStore {
  const { query } = database;

  async function eraseBefore(table: string, column: string, time: number): Promise<void> {
    const some = `SELECT ctid FROM ${table} WHERE ${column} < $1 LIMIT ${PRUNED_AT_ONCE} FOR UPDATE SKIP LOCKED`;
    const erased = await query(`DELETE FROM ${table} WHERE ctid = ANY (ARRAY(${some})) RETURNING true`, [time]);
    if (erased.length === PRUNED_AT_ONCE) await eraseBefore(table, column, time);
  }

  return {
    async addSession({ key, tenant, createdBy, createdAt }) {
      const sql = 'INSERT INTO reins.sessions VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING';
      await query(sql, [key, tenant, createdBy, createdAt]);
    },
    session: async (key) => (await query<SessionRecord>(`${SESSIONS} WHERE key = $1`, [key]))[0],
    sessions: (tenant, { limit, after }) =>
      query<SessionRecord>(
        `${SESSIONS} WHERE tenant = $1 AND ($2::bigint IS NULL OR (created_at, key) < ($2, $3))
         ORDER BY created_at DESC, key DESC LIMIT $4`,
        [tenant, after?.createdAt, after?.key, limit],
      ),
    async deleteSession(key) {
      await query('DELETE FROM reins.sessions WHERE key = $1', [key]);
    },

    addRun: (run, admission = {}) =>
      database.exclusively(`runs of ${run.tenant}`, (held) => admit(held, run, admission)),
    run: async (id) => (await runsWhere(query, 'id = $1', [id]))[0],
    runByKey: (tenant, key) => runByKey(query, tenant, key),
    unfinishedRuns: (session) => runsWhere(query, 'session = $1 AND ended_at IS NULL ORDER BY position', [session]),
    async busySessions(time) {
      const sql = 'SELECT DISTINCT session FROM reins.runs WHERE ended_at IS NULL AND created_at <= $1';
      return (await query<{ session: string }>(sql, [time])).map(({ session }) => session);
    },
    async startRun(id) {
      const sql = 'UPDATE reins.runs SET attempt = attempt + 1 WHERE id = $1 AND ended_at IS NULL RETURNING attempt';
      return (await query<{ attempt: number }>(sql, [id]))[0]?.attempt;
    },
    async recordProgress({ runId, attempt, time, events, spent, result }) {
      const [last] = await query<{ seq: number }>(PROGRESS, [
        runId,
        attempt,
        time,
        events.map((event) => JSON.stringify(event)),
        JSON.stringify(result),
        spent?.period,
        spent?.inputTokens,
        spent?.outputTokens,
      ]);
      return last?.seq;
    },

    async events(session, { after, limit }) {
      const rows = await query<{ seq: number; json: string }>(
        'SELECT seq, event_json AS json FROM reins.events WHERE session = $1 AND seq > $2 ORDER BY seq LIMIT $3',
        [session, after, limit],
      );
      return rows.map(({ seq, json }) => ({ seq, event: JSON.parse(json) }));
    },
    async usage(tenant, period) {
      const [usage = { inputTokens: 0, outputTokens: 0 }] = await query<TenantUsage>(
        `SELECT input_tokens AS "inputTokens", output_tokens AS "outputTokens"
         FROM reins.usage WHERE tenant = $1 AND period = $2`,
        [tenant, period],
      );
      return usage;
    },
    async prune(before) {
      await eraseBefore('reins.events', 'time', before);
      await eraseBefore('reins.runs', 'ended_at', before);
    },
  };
}
