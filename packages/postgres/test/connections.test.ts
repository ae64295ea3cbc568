import { openPostgres } from '@reins/postgres';
import pg from 'pg';
import { describe, expect, test, vi } from 'vitest';
import { startServer, until } from '../../http/test/support/harness.ts';
import { HAS_PGBOUNCER, startPgBouncer } from './support/pgbouncer.ts';
import { describeWithPostgres, open, sql } from './support/postgres.ts';
import { startMeter } from './support/relay.ts';

const serve = (backend, options) => startServer({ wrap: () => backend, agent: { authorize: () => true }, ...options });

/** Notes the setting with which each write's start, and each accepted run, is committed. */
const WITNESS = `
  CREATE TABLE commits (what text, setting text);
  CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO commits VALUES (TG_TABLE_NAME, current_setting('synchronous_commit'));
    RETURN NULL;
  END $$;
  CREATE CONSTRAINT TRIGGER witness AFTER INSERT ON reins.entries INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.entry_json LIKE '%"type":"write_started"%') EXECUTE FUNCTION witness();
  CREATE CONSTRAINT TRIGGER witness AFTER INSERT ON reins.runs INITIALLY DEFERRED FOR EACH ROW
    EXECUTE FUNCTION witness();`;

describeWithPostgres('connections', (database) => {
  describe.runIf(HAS_PGBOUNCER)('through PgBouncer', () => {
    test('in transaction mode, a server that could not listen is refused at the start', async () => {
      const url = await startPgBouncer(await database.createDatabase(), 'transaction', 5);
      await expect(openPostgres({ url })).rejects.toThrow(/pooler in transaction mode.*--database-listen-url/);
    });

    test.each([
      ['transaction', 1],
      ['session', 20],
    ])('in %s mode, every write and run is committed durably, whatever others have set', async (mode, connections) => {
      const direct = await database.createDatabase();
      const url = await startPgBouncer(direct, mode, connections);
      const backend = await open(url, mode === 'session' ? {} : { listenUrl: direct });
      await sql(direct, WITNESS);
      const { client, world } = await serve(backend);
      async function pay() {
        const session = await client.session();
        await client.follow(session);
        expect((await client.run(session, 'pay 5')).status).toBe('completed');
      }
      await pay();
      expect(await sql(url, 'SHOW synchronous_commit')).toEqual([{ synchronous_commit: 'on' }]);

      await sql(url, 'SET synchronous_commit = off');
      await Promise.all(Array.from({ length: 9 }, pay));
      expect(world.payments).toHaveLength(10);
      expect(await sql(direct, 'SELECT what, setting, count(*)::int FROM commits GROUP BY 1, 2 ORDER BY 1')).toEqual([
        { what: 'entries', setting: 'on', count: 10 },
        { what: 'runs', setting: 'on', count: 10 },
      ]);
    });
  });

  test('with no connection left, /readyz and runs get 503 with Retry-After, until there is one', async () => {
    const admin = await database.createDatabase();
    await sql(admin, `CREATE ROLE app LOGIN; ALTER DATABASE ${new URL(admin).pathname.slice(1)} OWNER TO app`);
    const { client } = await serve(await open(admin.replace('postgres@', 'app@')));
    const session = await client.session();
    await sql(admin, 'ALTER ROLE app CONNECTION LIMIT 0');
    await sql(admin, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'app'");

    for (const { status, headers } of [
      await client.get('/readyz'),
      await client.post(`${session}/runs`, { input: 'hi' }),
    ]) {
      expect([status, headers.get('Retry-After')]).toEqual([503, '1']);
    }
    await sql(admin, 'ALTER ROLE app CONNECTION LIMIT -1');
    expect((await client.get('/readyz')).status).toBe(200);
    expect((await client.run(session, 'hi')).status).toBe('completed');
  });

  test("a tenant whose runs wait for their lock does not use up the others' connections", async () => {
    const url = await database.createDatabase();
    const backend = await open(url);
    const addRun = vi.spyOn(backend.records, 'addRun');
    const { client, as } = await serve(backend);
    const [session, other] = [await client.session(), await as('other', 'user')];
    const holder = new pg.Client(url);
    await holder.connect();
    await holder.query("SELECT pg_advisory_lock(hashtextextended('reins runs of acme', 0))");
    const waiting = Promise.all(Array.from({ length: 15 }, () => client.post(`${session}/runs`, { input: 'hi' })));
    await until(() => addRun.mock.calls.length === 15);
    expect((await other.run(await other.session(), 'hi')).status).toBe('completed');
    await holder.end();
    expect(new Set((await waiting).map(({ status }) => status))).toEqual(new Set([202]));
  });

  test("a session's live text goes only to the nodes on which somebody reads it", async () => {
    const url = await database.createDatabase();
    const [toReader, toBystander] = [await startMeter(url), await startMeter(url)];
    const backend = await open(url);
    const { client, world } = await serve(backend);
    const [reader] = [
      await serve(await open(toReader.url), { world }),
      await serve(await open(toBystander.url), { world }),
    ];
    const heard = (meter, text) => meter.notifications.some((payload) => payload.includes(text));
    const session = await client.session();
    await client.run(session, 'unread words');

    const stream = await reader.client.follow(session);
    await client.start(session, 'hold these words');
    await stream.upTo('turn_end');
    await stream.upTo('model_call_started');
    await until(() => backend.bus.isWatched(`feed acme:${session.split('/').at(-1)}`));
    world.release();
    expect(await stream.upTo('turn_end')).toContainEqual(
      expect.objectContaining({ type: 'text_delta', text: 'echo: hold these words' }),
    );
    expect([heard(toReader, 'these words'), heard(toReader, 'unread words')]).toEqual([true, false]);
    expect(heard(toBystander, 'words')).toBe(false);
  });
});
