import type {
  Admission,
  AdmissionResult,
  NewRun,
  RecordStore,
  RunProgress,
  RunRecord,
  SessionRecord,
  TenantUsage,
} from '../ports/record-store.ts';
import type { Connection } from './database.ts';

interface RunRow extends Omit<RunRecord, 'idempotencyKey' | 'request' | 'result'> {
  idempotencyKey: string | null;
  request: string;
  result: string | null;
}

const SESSION = `SELECT key, tenant, created_by AS createdBy, created_at AS createdAt, title,
  last_event_seq AS lastEventSeq FROM sessions`;
const RUN = `SELECT id, session, tenant, idempotency_key AS idempotencyKey, created_at AS createdAt, attempt,
  request, result FROM runs`;

function toRun(row: RunRow): RunRecord {
  return {
    ...row,
    idempotencyKey: row.idempotencyKey ?? undefined,
    request: JSON.parse(row.request),
    result: row.result === null ? undefined : JSON.parse(row.result),
  };
}

function prepareStatements(database: Connection) {
  const query = <Row>(sql: string) => database.prepare<unknown[], Row>(sql);
  const value = <Value>(sql: string) => query<Value>(sql).pluck();
  return {
    addSession: query(`INSERT INTO sessions (key, tenant, created_by, created_at)
      VALUES (@key, @tenant, @createdBy, @createdAt) ON CONFLICT DO NOTHING`),
    session: query<SessionRecord>(`${SESSION} WHERE key = ?`),
    sessions: query<SessionRecord>(`${SESSION} WHERE tenant = ? AND (created_at, key) < (?, ?)
      ORDER BY created_at DESC, key DESC LIMIT ?`),
    deleteSession: query('DELETE FROM sessions WHERE key = ?'),
    setTitle: query("UPDATE sessions SET title = ? WHERE key = ? AND title = ''"),
    addRun: query(`INSERT INTO runs (id, session, tenant, idempotency_key, created_at, request)
      VALUES (?, ?, ?, ?, ?, ?)`),
    run: query<RunRow>(`${RUN} WHERE id = ?`),
    runByKey: query<RunRow>(`${RUN} WHERE tenant = ? AND idempotency_key = ?`),
    unfinishedRuns: query<RunRow>(`${RUN} WHERE session = ? AND ended_at IS NULL ORDER BY position`),
    isBusy: value<1>('SELECT 1 FROM runs WHERE session = ? AND ended_at IS NULL'),
    load: query<{ runs: number; sessions: number }>(`SELECT count(*) AS runs, count(DISTINCT session) AS sessions
      FROM runs INDEXED BY unfinished_runs WHERE tenant = ? AND ended_at IS NULL`),
    busySessions: value<string>(`SELECT DISTINCT session FROM runs INDEXED BY unfinished_runs
      WHERE ended_at IS NULL AND created_at <= ?`),
    startRun: value<number>(
      'UPDATE runs SET attempt = attempt + 1 WHERE id = ? AND ended_at IS NULL RETURNING attempt',
    ),
    current: query<Pick<NewRun, 'session' | 'tenant'>>(
      'SELECT session, tenant FROM runs WHERE id = ? AND attempt = ? AND ended_at IS NULL',
    ),
    endRun: query('UPDATE runs SET ended_at = ?, result = ? WHERE id = ?'),
    advance: value<number>(
      'UPDATE sessions SET last_event_seq = last_event_seq + ? WHERE key = ? RETURNING last_event_seq',
    ),
    addEvent: query('INSERT INTO events VALUES (?, ?, ?, ?)'),
    events: query<{ seq: number; event: string }>(
      'SELECT seq, event FROM events WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?',
    ),
    spend: query(`INSERT INTO usage VALUES (@tenant, @period, @inputTokens, @outputTokens) ON CONFLICT DO UPDATE
      SET input_tokens = input_tokens + @inputTokens, output_tokens = output_tokens + @outputTokens`),
    usage: query<TenantUsage>(`SELECT input_tokens AS inputTokens, output_tokens AS outputTokens FROM usage
      WHERE tenant = ? AND period = ?`),
    pruneEvents: query('DELETE FROM events WHERE time < ?'),
    pruneRuns: query('DELETE FROM runs WHERE ended_at < ?'),
  };
}

export function sqliteRecordStore(database: Connection): RecordStore {
  const sql = prepareStatements(database);
  const maybeRun = (row: RunRow | undefined) => row && toRun(row);

  function refusal({ session, tenant }: NewRun, { maxConcurrent, maxQueued }: Admission) {
    const busy = sql.isBusy.get(session);
    const limit = busy ? maxQueued : maxConcurrent;
    if (limit === undefined) return undefined;
    const { runs = 0, sessions = 0 } = sql.load.get(tenant) ?? {};
    if (busy) return runs - sessions >= limit ? 'too_many_queued' : undefined;
    return sessions >= limit ? 'too_many_concurrent' : undefined;
  }

  const addRun = database.transaction((run: NewRun, admission: Admission): AdmissionResult => {
    const earlier = maybeRun(sql.runByKey.get(run.tenant, run.idempotencyKey ?? null));
    if (earlier) return { outcome: 'duplicate', run: earlier };
    if (!sql.session.get(run.session)) return { outcome: 'no_session' };
    const outcome = refusal(run, admission);
    if (outcome) return { outcome };
    const { id, session, tenant, idempotencyKey = null, createdAt, request } = run;
    sql.addRun.run(id, session, tenant, idempotencyKey, createdAt, JSON.stringify(request));
    if (admission.title) sql.setTitle.run(admission.title, session);
    return { outcome: 'added', run: { ...run, attempt: 0 } };
  });

  const recordProgress = database.transaction(({ runId, attempt, time, events, spent, result }: RunProgress) => {
    const run = sql.current.get(runId, attempt);
    if (!run) return undefined;
    const lastSeq = sql.advance.get(events.length, run.session) as number;
    let seq = lastSeq - events.length;
    for (const event of events) sql.addEvent.run(run.session, ++seq, time, JSON.stringify(event));
    if (spent) sql.spend.run({ ...spent, tenant: run.tenant });
    if (result) sql.endRun.run(time, JSON.stringify(result), runId);
    return lastSeq;
  });

  const prune = database.transaction((before: number) => {
    sql.pruneEvents.run(before);
    sql.pruneRuns.run(before);
  });

  return {
    addSession: async (session) => void sql.addSession.run(session),
    session: async (key) => sql.session.get(key),
    sessions: async (tenant, { limit, after }) =>
      sql.sessions.all(tenant, after?.createdAt ?? Number.MAX_SAFE_INTEGER, after?.key ?? '', limit),
    deleteSession: async (key) => void sql.deleteSession.run(key),
    addRun: async (run, admission = {}) => addRun.immediate(run, admission),
    run: async (id) => maybeRun(sql.run.get(id)),
    runByKey: async (tenant, key) => maybeRun(sql.runByKey.get(tenant, key)),
    unfinishedRuns: async (session) => sql.unfinishedRuns.all(session).map(toRun),
    busySessions: async (time) => sql.busySessions.all(time),
    startRun: async (id) => sql.startRun.get(id),
    recordProgress: async (progress) => recordProgress.immediate(progress),
    events: async (session, { after, limit }) =>
      sql.events.all(session, after, limit).map(({ seq, event }) => ({ seq, event: JSON.parse(event) })),
    usage: async (tenant, period) => sql.usage.get(tenant, period) ?? { inputTokens: 0, outputTokens: 0 },
    prune: async (before) => prune.immediate(before),
  };
}
