// Part of schema version 2, so it never changes once that is released.
// `limit_totals` holds the sum of each counter's reservations, so that a check does not add them up again.
export const LIMITS = `
  CREATE TABLE reins.limit_totals (
    namespace text NOT NULL,
    counter text NOT NULL,
    total numeric NOT NULL,
    PRIMARY KEY (namespace, counter)
  );

  CREATE TABLE reins.limit_reservations (
    namespace text NOT NULL,
    holder text NOT NULL,
    counter text NOT NULL,
    amount numeric NOT NULL,
    expires_at double precision NOT NULL,
    PRIMARY KEY (namespace, holder, counter)
  );
  CREATE INDEX ON reins.limit_reservations (namespace, expires_at);
  CREATE INDEX ON reins.limit_reservations (namespace, counter, expires_at);

  CREATE FUNCTION reins.limits_used(space text, asker text, clock float8, counters text[])
  RETURNS numeric[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
      SELECT COALESCE((SELECT total FROM reins.limit_totals WHERE namespace = space AND counter = asked.name), 0)
        - COALESCE((
            SELECT sum(amount) FROM reins.limit_reservations
            WHERE namespace = space AND counter = asked.name AND expires_at <= clock), 0)
        - COALESCE((
            SELECT CASE WHEN expires_at > clock THEN amount END FROM reins.limit_reservations
            WHERE namespace = space AND holder = asker AND counter = asked.name), 0)
      FROM unnest(counters) WITH ORDINALITY AS asked (name, place) ORDER BY place
    )
  $$;

  CREATE FUNCTION reins.reserve_limits(
    space text, asker text, clock float8, counters text[], amounts numeric[], maxes numeric[], expiries float8[],
    OUT reserved boolean, OUT used numeric[]
  ) LANGUAGE plpgsql AS $$
  DECLARE
    emptied text[];
  BEGIN
    -- With one lock for the namespace, a call can span counters and prune the others without a deadlock.
    PERFORM pg_advisory_xact_lock(hashtextextended('reins limits ' || space, 0));
    used := reins.limits_used(space, asker, clock, counters);
    reserved := NOT EXISTS (
      SELECT FROM unnest(used, amounts, maxes) AS claim (taken, wanted, most) WHERE taken + wanted > most
    );

    WITH expired AS (
      DELETE FROM reins.limit_reservations WHERE namespace = space AND expires_at <= clock RETURNING counter, amount
    ), replaced AS (
      DELETE FROM reins.limit_reservations
      WHERE reserved AND namespace = space AND holder = asker AND (expires_at <= clock) IS FALSE RETURNING counter, amount
    ), changes (counter, change) AS (
      SELECT counter, -amount FROM expired
      UNION ALL SELECT counter, -amount FROM replaced
      UNION ALL SELECT * FROM unnest(counters, amounts) WHERE reserved
    ), saved AS (
      INSERT INTO reins.limit_totals AS totals SELECT space, counter, sum(change) FROM changes GROUP BY counter
      ON CONFLICT (namespace, counter) DO UPDATE SET total = totals.total + excluded.total RETURNING counter, total
    )
    SELECT ARRAY(SELECT counter FROM saved WHERE total = 0) INTO emptied;
    DELETE FROM reins.limit_totals WHERE namespace = space AND counter = ANY (emptied);

    IF reserved THEN
      INSERT INTO reins.limit_reservations SELECT space, asker, * FROM unnest(counters, amounts, expiries);
      PERFORM reins.durably();
    END IF;
  END
  $$;`;
