import { join } from 'node:path';
import { sqliteBackend } from '@reins/http/sqlite';
import { expect, test } from 'vitest';
import { describeWithPostgres, open } from '../../../packages/postgres/test/support/postgres.ts';
import { FULL_TESTS } from '../../../test/support/programs.ts';
import { ask, command, dataFolder, launch, obedientModel } from './support/processes.ts';

const PLUGIN = join(import.meta.dirname, 'support/refund-plugin.mjs');
const [RECORDS, BATCH] = [100_000, 2000];
const HEAP_MB = 96;

async function exportMonth(storeFlags, openBackend) {
  const [data, { env }] = [dataFolder(), await obedientModel()];
  const tokenOf = async (...args) => (await command(data, 'token', 'shop', ...args, ...storeFlags)).stdout;
  const [clerk, stranger] = [await tokenOf('--user', 'carl'), await tokenOf('--user', 'olga', '--own-sessions')];
  const NODE_OPTIONS = `--max-old-space-size=${HEAP_MB}`;
  const { url, as } = await launch(data, ['--plugin', PLUGIN, ...storeFlags], { ...env, NODE_OPTIONS });
  await ask(as(clerk), `refund ${JSON.stringify({ customer: 'x'.repeat(1500), amount: 5 })}`);
  const { audit, close } = await openBackend(data);
  const [entry] = await audit.list('shop', { limit: 1, maxBytes: 1 });
  for (let done = 0; done < RECORDS; done += BATCH) {
    await audit.put(Array.from({ length: BATCH }, (_, index) => ({ ...entry, id: `call_${done + index}` })));
  }
  await close();

  const get = (token, path) => fetch(url + path, { headers: { Authorization: `Bearer ${token}` } });
  let [lines, bytes] = [0, 0];
  for await (const chunk of (await get(clerk, '/v1/audit?format=csv')).body) {
    lines += Buffer.from(chunk).toString('latin1').split('\n').length - 1;
    bytes += chunk.length;
  }
  expect(lines).toBe(RECORDS + 2);
  expect(bytes).toBeGreaterThan(1.5 * HEAP_MB * 2 ** 20);
  for (const list of ['audit', 'sessions?q=refund'])
    expect(Object.values(await as(stranger)(list))).toEqual([[], null]);
}

const CLAIM = 'an export of 100,000 records is larger than the heap that serves it';

if (FULL_TESTS) {
  test(`${CLAIM}, on SQLite`, () => exportMonth([], (data) => sqliteBackend(join(data, 'server.db'))), 300_000);

  describeWithPostgres('on PostgreSQL', (postgres) => {
    test(CLAIM, { timeout: 300_000 }, async () => {
      const url = await postgres.createDatabase();
      await exportMonth(['--database-url', url], () => open(url));
    });
  });
} else test.skip(CLAIM);
