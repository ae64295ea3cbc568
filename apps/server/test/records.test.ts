import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWithPostgres, sql } from '../../../packages/postgres/test/support/postgres.ts';
import { FULL_TESTS } from '../../../test/support/programs.ts';
import { command, dataFolder, launch, obedientModel, until } from './support/processes.ts';
import { startReceiver } from './support/receiver.ts';

const PLUGIN = join(import.meta.dirname, 'support/fatal-plugin.mjs');
const CARD = '4242 4242 4242 4242';

const textOfFiles = (data) =>
  globSync(join(data, '**'))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('');

async function textOfTables(url) {
  const tables = await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'reins'");
  const rows = await Promise.all(tables.map(({ tablename }) => sql(url, `SELECT t::text FROM reins.${tablename} t`)));
  return JSON.stringify(rows);
}

async function playKill(storeFlags, storedText) {
  const [data, model, receiver] = [dataFolder(), await obedientModel(), await startReceiver()];
  const operate = async (...args) => (await command(data, ...args, ...storeFlags)).stdout;
  const token = await operate('token', 'shop', '--user', 'carl');
  const flags = ['--plugin', PLUGIN, '--webhook-url', receiver.url, ...storeFlags];
  const start = () => launch(data, flags, { ...model.env, ...receiver.env });
  const remove = async ({ url }, id) =>
    (await fetch(`${url}/v1/sessions/${id}`, { method: 'DELETE', headers: { Authorization: `Bearer ${token}` } }))
      .status;

  receiver.isDown = true;
  const first = await start();
  let api = first.as(token);
  for (const id of ['large', 'fatal']) await api('sessions', { id });
  const input = `pay {"to":"Ann Ek","amount":500}\nHer card is ${CARD}.`;
  const [{ callId }] = (await api('sessions/large/runs?wait=true', { input })).pendingApprovals;
  await api(`approvals/${callId}?wait=true`, { approve: true, note: `Ann Ek read out ${CARD}.` });
  expect(await storedText(data)).toContain('Her card is');
  expect(await storedText(data)).not.toContain(CARD);
  expect(await remove(first, 'large')).toBe(204);
  await api('sessions/fatal/runs', { input: 'pay {"to":"Bob","amount":13}' }).catch(() => {});
  await first.exited;

  receiver.isDown = false;
  const second = await start();
  api = second.as(token);
  const { id } = (await until(() => receiver.ofType('write.unknown')[0])).data;
  expect((await api('audit')).records).toMatchObject([
    { id, arguments: { amount: 13 }, requestedBy: 'carl', rules: ['size'], outcome: 'unknown' },
    { id: callId, outcome: 'ok', sessionDeletedBy: 'carl' },
  ]);
  expect(await remove(second, 'fatal')).toBe(409);
  await api(`writes/${id}`, { applied: true });
  expect(await api(`audit/${id}`)).toMatchObject({ outcome: 'ok', settledBy: 'carl' });
  expect(readFileSync(join(data, 'tenants/shop/files/payments'), 'utf8')).toBe('500\n13\n');
  // These were for a session that is gone, and their first server is dead.
  await until(() => receiver.ofType('approval.requested').length && receiver.ofType('approval.answered').length);

  expect(await storedText(data)).toContain('Ann Ek');
  expect(await operate('audit', 'erase', 'shop', '--containing', 'Ann Ek')).toBe('Blanked 1 audit record.');
  await until(async () => !(await storedText(data)).includes('Ann Ek'));
}

const STORY = 'records and webhooks outlast a kill and a deletion; a card number is never stored, and erased text goes';

test(`${STORY}, on SQLite`, () => playKill([], textOfFiles), 120_000);

// The next server must wait out the dead one's lease.
if (FULL_TESTS) {
  describeWithPostgres('on PostgreSQL', (postgres) => {
    test(STORY, { timeout: 120_000 }, async () => {
      const url = await postgres.createDatabase();
      await playKill(['--database-url', url], () => textOfTables(url));
    });
  });
}
