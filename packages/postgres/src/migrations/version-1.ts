// JSON is kept as text: jsonb refuses U+0000 and lone surrogates, and reorders keys.
export const VERSION_1 = `
  CREATE TABLE reins.journals (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    seq bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    status text NOT NULL,
    pending boolean NOT NULL,
    index_json text NOT NULL,
    last_batch uuid NOT NULL
  );
  CREATE INDEX ON reins.journals (status, id);
  CREATE INDEX ON reins.journals (id) WHERE pending;

  CREATE TABLE reins.entries (
    journal bigint NOT NULL REFERENCES reins.journals ON DELETE CASCADE,
    seq bigint NOT NULL,
    entry_json text NOT NULL,
    PRIMARY KEY (journal, seq)
  );

  CREATE TABLE reins.leases (
    journal_id text COLLATE "C" PRIMARY KEY,
    owner uuid NOT NULL,
    expires_at timestamptz NOT NULL
  );

  CREATE TABLE reins.memories (
    namespace text NOT NULL,
    scope text NOT NULL,
    key text NOT NULL,
    id text NOT NULL,
    type text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    record_json text NOT NULL,
    keywords text[] NOT NULL,
    terms text[] NOT NULL,
    PRIMARY KEY (namespace, scope, key)
  );
  CREATE INDEX ON reins.memories (namespace, updated_at);
  CREATE INDEX ON reins.memories USING gin (terms);

  CREATE TABLE reins.tokens (
    id text PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    tenant text NOT NULL,
    user_name text NOT NULL,
    can_approve boolean NOT NULL,
    created_at bigint NOT NULL
  );

  CREATE TABLE reins.sessions (
    key text COLLATE "C" PRIMARY KEY,
    tenant text NOT NULL,
    created_by text NOT NULL,
    created_at bigint NOT NULL,
    title text NOT NULL DEFAULT '',
    last_event_seq bigint NOT NULL DEFAULT 0
  );
  CREATE INDEX ON reins.sessions (tenant, created_at, key);

  CREATE TABLE reins.runs (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY,
    session text COLLATE "C" NOT NULL REFERENCES reins.sessions ON DELETE CASCADE,
    tenant text NOT NULL,
    idempotency_key text,
    created_at bigint NOT NULL,
    attempt integer NOT NULL DEFAULT 0,
    ended_at bigint,
    request_json text NOT NULL,
    result_json text
  );
  CREATE UNIQUE INDEX ON reins.runs (tenant, idempotency_key) WHERE idempotency_key IS NOT NULL;
  CREATE INDEX ON reins.runs (session, ended_at);
  CREATE INDEX ON reins.runs (tenant, session, created_at) WHERE ended_at IS NULL;
  CREATE INDEX ON reins.runs (ended_at) WHERE ended_at IS NOT NULL;

  CREATE TABLE reins.events (
    session text COLLATE "C" NOT NULL REFERENCES reins.sessions ON DELETE CASCADE,
    seq bigint NOT NULL,
    time bigint NOT NULL,
    event_json text NOT NULL,
    PRIMARY KEY (session, seq)
  );
  CREATE INDEX ON reins.events (time);

  CREATE TABLE reins.usage (
    tenant text NOT NULL,
    period text NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    PRIMARY KEY (tenant, period)
  );`;
