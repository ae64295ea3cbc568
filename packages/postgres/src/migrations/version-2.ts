import { LIMITS } from './limits.ts';

const COLUMNS = String.raw`
  ALTER TABLE reins.tokens ADD roles_json text, ADD own_sessions boolean NOT NULL DEFAULT false;

  ALTER TABLE reins.sessions
    ADD updated_at bigint NOT NULL DEFAULT 0, ADD suspended boolean NOT NULL DEFAULT false, ADD projected_seq bigint;
  UPDATE reins.sessions SET updated_at = coalesce(
    (SELECT max(coalesce(ended_at, runs.created_at)) FROM reins.runs WHERE session = key), created_at
  );
  CREATE INDEX ON reins.sessions (tenant, updated_at, key);
  CREATE INDEX ON reins.sessions (key) WHERE projected_seq IS NULL;

  ALTER TABLE reins.runs ADD kind text NOT NULL DEFAULT '', ADD may_write boolean NOT NULL DEFAULT false;
  UPDATE reins.runs SET kind = coalesce(substring(request_json FROM '"kind":"(\w+)"'), '') WHERE ended_at IS NULL;

  CREATE TABLE reins.daily_usage (
    tenant text NOT NULL,
    day text COLLATE "C" NOT NULL,
    model text COLLATE "C" NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost_usd numeric NOT NULL,
    unpriced_calls bigint NOT NULL,
    PRIMARY KEY (tenant, day, model)
  );`;

// Both are indexes over `index_json`. PostgreSQL cannot read JSON that holds U+0000, so its escapes are disarmed first.
const WAITS = String.raw`
  ALTER TABLE reins.journals ADD deadline float8;
  CREATE INDEX ON reins.journals (deadline) WHERE deadline IS NOT NULL;
  CREATE TABLE reins.waits (
    journal bigint NOT NULL REFERENCES reins.journals ON DELETE CASCADE,
    kind text NOT NULL,
    call_id text NOT NULL,
    prefix text NOT NULL,
    since bigint NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (journal, kind, call_id)
  );
  CREATE INDEX ON reins.waits (prefix, kind, since, position);
  CREATE INDEX ON reins.waits (call_id);

  WITH calls AS (
    SELECT journal.key, id, updated_at, list.key AS list, call.value, call.ordinality
    FROM reins.journals AS journal, json_each(replace(index_json, '\u', '\t')::json) AS list,
      json_array_elements(CASE json_typeof(list.value) WHEN 'array' THEN list.value END) WITH ORDINALITY AS call
    WHERE pending AND call.value ->> 'callId' IS NOT NULL
  ), deadlines AS (
    UPDATE reins.journals SET deadline = earliest
    FROM (SELECT key, min((value ->> 'expiresAt')::float8) AS earliest FROM calls GROUP BY key) AS found
    WHERE journals.key = found.key
  )
  INSERT INTO reins.waits (journal, kind, call_id, prefix, since)
  SELECT key, CASE list WHEN 'approvals' THEN 'approval' ELSE 'write' END, value ->> 'callId', left(id, strpos(id, ':')),
    coalesce((value ->> 'requestedAt')::float8, updated_at)
  FROM calls ORDER BY key, ordinality ON CONFLICT DO NOTHING;`;

// Each of these is a transaction in one round trip, so a process that stalls can hold no lock. PostgreSQL also
// keeps their plans, which through a pooler it could not do for prepared statements.
const FUNCTIONS = `
  -- Makes this transaction wait for the disk, whatever the role, the database or a pooler's last client has set.
  CREATE FUNCTION reins.durably() RETURNS boolean LANGUAGE plpgsql AS $$
  BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    RETURN true;
  END $$;

  -- Locking the lease's row orders this against a takeover.
  CREATE FUNCTION reins.append(
    _id text, _owner uuid, _lease_ms float8, _batch uuid, _after bigint, _entries text[], _first_time bigint,
    _last_time bigint, _status text, _pending boolean, _index text, _deadline float8,
    _wait_kinds text[], _wait_calls text[], _wait_times bigint[], _durable boolean, OUT held boolean, OUT appended boolean
  ) LANGUAGE plpgsql AS $$
  DECLARE
    _key bigint;
  BEGIN
    UPDATE reins.leases SET expires_at = now() + _lease_ms * interval '1 millisecond'
    WHERE journal_id = _id AND owner = _owner;
    held := FOUND;
    IF _durable THEN PERFORM reins.durably(); END IF;
    IF held AND _after = 0 THEN
      INSERT INTO reins.journals (id, seq, created_at, updated_at, status, pending, index_json, last_batch, deadline)
      VALUES (_id, cardinality(_entries), _first_time, _last_time, _status, _pending, _index, _batch, _deadline)
      ON CONFLICT DO NOTHING RETURNING key INTO _key;
    ELSIF held THEN
      UPDATE reins.journals
      SET seq = seq + cardinality(_entries), updated_at = _last_time, status = _status, pending = _pending,
        index_json = _index, last_batch = _batch, deadline = _deadline
      WHERE id = _id AND seq = _after RETURNING key INTO _key;
    END IF;
    appended := _key IS NOT NULL;
    IF NOT appended THEN RETURN; END IF;

    INSERT INTO reins.entries SELECT _key, _after + n, json FROM unnest(_entries) WITH ORDINALITY AS entry (json, n);
    IF NOT _pending THEN
      DELETE FROM reins.waits WHERE journal = _key;
      RETURN;
    END IF;
    DELETE FROM reins.waits WHERE journal = _key AND (kind, call_id) NOT IN (SELECT * FROM unnest(_wait_kinds, _wait_calls));
    INSERT INTO reins.waits (journal, kind, call_id, prefix, since)
    SELECT _key, kind, call_id, left(_id, strpos(_id, ':')), since
    FROM unnest(_wait_kinds, _wait_calls, _wait_times) AS wait (kind, call_id, since)
    WHERE call_id IS NOT NULL ON CONFLICT DO NOTHING;
  END $$;

  CREATE FUNCTION reins.add_run(
    _id text, _session text, _tenant text, _key text, _time bigint, _request text, _kind text, _title text,
    _max_concurrent float8, _max_queued float8, _max_queued_bytes float8
  ) RETURNS text LANGUAGE plpgsql AS $$
  DECLARE
    load record;
  BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('reins runs of ' || _tenant, 0)), reins.durably();
    IF EXISTS (SELECT FROM reins.runs WHERE tenant = _tenant AND idempotency_key = _key) THEN RETURN 'duplicate'; END IF;
    PERFORM FROM reins.sessions WHERE key = _session FOR KEY SHARE;
    IF NOT FOUND THEN RETURN 'no_session'; END IF;

    SELECT count(*) AS runs, count(DISTINCT session) AS sessions, coalesce(bool_or(session = _session), false) AS is_busy,
      coalesce(sum(octet_length(request_json)) FILTER (WHERE attempt = 0), 0) AS bytes
    INTO load FROM reins.runs WHERE tenant = _tenant AND ended_at IS NULL;
    IF NOT load.is_busy AND load.sessions >= _max_concurrent THEN RETURN 'too_many_concurrent'; END IF;
    IF load.is_busy AND load.runs - load.sessions >= _max_queued THEN RETURN 'too_many_queued'; END IF;
    IF load.is_busy AND load.bytes + octet_length(_request) > _max_queued_bytes THEN RETURN 'too_many_queued_bytes'; END IF;

    UPDATE reins.sessions SET title = coalesce(nullif(title, ''), _title), updated_at = _time WHERE key = _session;
    INSERT INTO reins.runs (id, session, tenant, idempotency_key, created_at, request_json, kind)
    VALUES (_id, _session, _tenant, _key, _time, _request, _kind);
    RETURN CASE WHEN load.is_busy THEN 'behind' ELSE 'first' END;
  END $$;

  CREATE FUNCTION reins.add_to_month(_tenant text, _period text, _used json) RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO reins.usage AS usage
    VALUES (_tenant, _period, (_used ->> 'inputTokens')::bigint, (_used ->> 'outputTokens')::bigint)
    ON CONFLICT (tenant, period) DO UPDATE
    SET input_tokens = usage.input_tokens + excluded.input_tokens, output_tokens = usage.output_tokens + excluded.output_tokens;
  END $$;

  CREATE FUNCTION reins.project(_session text, _projection json) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    _after bigint := _projection ->> 'after';
    _tenant text;
    used json;
  BEGIN
    UPDATE reins.sessions
    SET projected_seq = (_projection ->> 'seq')::bigint, suspended = coalesce((_projection ->> 'suspended')::boolean, suspended)
    WHERE key = _session AND projected_seq IS NOT DISTINCT FROM _after RETURNING tenant INTO _tenant;
    IF NOT FOUND THEN RETURN; END IF;
    FOR used IN SELECT json_array_elements(_projection -> 'usage') LOOP
      IF _after IS NOT NULL THEN PERFORM reins.add_to_month(_tenant, left(used ->> 'day', 7), used); END IF;
      INSERT INTO reins.daily_usage AS usage VALUES (
        _tenant, used ->> 'day', used ->> 'model', (used ->> 'inputTokens')::bigint, (used ->> 'outputTokens')::bigint,
        round((used ->> 'costUsd')::numeric, 12), (used ->> 'unpricedCalls')::bigint
      ) ON CONFLICT (tenant, day, model) DO UPDATE
      SET input_tokens = usage.input_tokens + excluded.input_tokens, output_tokens = usage.output_tokens + excluded.output_tokens,
        cost_usd = usage.cost_usd + excluded.cost_usd, unpriced_calls = usage.unpriced_calls + excluded.unpriced_calls;
    END LOOP;
  END $$;

  -- The session's row stays locked until the commit, so events become visible in the order of their numbers.
  CREATE FUNCTION reins.record_progress(
    _id text, _attempt integer, _time bigint, _events text[], _result text, _may_write boolean, _spent json, _projection json
  ) RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE
    _session text;
    _tenant text;
    _seq bigint;
  BEGIN
    UPDATE reins.runs
    SET result_json = _result, ended_at = CASE WHEN _result IS NOT NULL THEN _time END, may_write = may_write OR _may_write
    WHERE id = _id AND attempt = _attempt AND ended_at IS NULL RETURNING session, tenant INTO _session, _tenant;
    IF NOT FOUND THEN RETURN NULL; END IF;
    IF _result IS NOT NULL OR _may_write THEN PERFORM reins.durably(); END IF;

    UPDATE reins.sessions
    SET last_event_seq = last_event_seq + cardinality(_events), updated_at = CASE WHEN _result IS NULL THEN updated_at ELSE _time END
    WHERE key = _session RETURNING last_event_seq INTO _seq;
    INSERT INTO reins.events
    SELECT _session, _seq - cardinality(_events) + n, _time, text FROM unnest(_events) WITH ORDINALITY AS event (text, n);
    IF _spent IS NOT NULL THEN PERFORM reins.add_to_month(_tenant, _spent ->> 'period', _spent); END IF;
    IF _projection IS NOT NULL THEN PERFORM reins.project(_session, _projection); END IF;
    RETURN _seq;
  END $$;`;

const AUDIT_WEBHOOKS_BUDGETS = `
  CREATE TABLE reins.audit (
    position bigint GENERATED ALWAYS AS IDENTITY,
    id text NOT NULL,
    tenant text NOT NULL,
    session text COLLATE "C" NOT NULL,
    session_owner text NOT NULL,
    seq bigint NOT NULL,
    at bigint NOT NULL,
    tool text NOT NULL,
    user_name text NOT NULL,
    outcome text NOT NULL,
    undo_of text,
    deleted_by text,
    deleted_at bigint,
    facts_json text NOT NULL,
    details_json text,
    PRIMARY KEY (tenant, id)
  );
  CREATE INDEX ON reins.audit (tenant, at, position);
  CREATE INDEX ON reins.audit (session);
  CREATE INDEX ON reins.audit (tenant, undo_of) WHERE undo_of IS NOT NULL;

  CREATE TABLE reins.webhooks (
    id text PRIMARY KEY,
    created_at bigint NOT NULL,
    due_at bigint NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    body text NOT NULL
  );
  CREATE INDEX ON reins.webhooks (due_at);

  CREATE TABLE reins.budgets (tenant text PRIMARY KEY, usd float8 NOT NULL);`;

export const VERSION_2 = [COLUMNS, WAITS, FUNCTIONS, AUDIT_WEBHOOKS_BUDGETS, LIMITS].join('\n');
