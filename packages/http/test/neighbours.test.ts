// One tenant or client must not hurt the others. These tests count work and bytes, and never time.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, silentLogger, textOf, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import { FULL_TESTS } from '../../../test/support/programs.ts';
import { createWorld, startServer, until } from './support/harness.ts';
import { storeMeter } from './support/meter.ts';

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));
const metric = async (client, name) =>
  Number(new RegExp(`^reins_${name} (\\d+)`, 'm').exec((await client.get('/metrics')).body)[1]);

function agentThatHangs(wiring) {
  const execute = () => new Promise(() => {});
  return new Agent({
    ...wiring,
    limits: { cleanupMs: 1 },
    tools: [tool({ name: 'hang', description: 'Hangs.', parameters: { type: 'object' }, execute })],
    llmClient: scriptedClient(({ messages }) =>
      textOf(messages.at(-1).content) === 'hang' ? { calls: [{ name: 'hang' }] } : 'Hello.',
    ),
  });
}

test.each([
  { tenants: 2, calls: FULL_TESTS ? 1000 : 20, workers: FULL_TESTS ? 2000 : 40 },
  { tenants: 6, calls: 4, workers: 8 },
])(
  '$tenants tenants with $calls stuck calls each leave room for one more, and show',
  async ({ tenants, calls, workers }) => {
    const logger = { ...silentLogger, warn: vi.fn() };
    const limits = { workers, stuckCallMs: 1 };
    const { client, as } = await startServer({ openAgent: agentThatHangs, limits, logger });
    for (let number = 1; number <= tenants; number++) {
      const noisy = await as(`noisy-${number}`, 'user');
      for (let sent = 0; sent < calls; sent++) await noisy.start(await noisy.session(), 'hang');
    }
    const accounted = async () =>
      (await metric(client, 'stuck_tool_calls')) + (await metric(client, 'waiting_sessions'));
    await until(async () => (await accounted()) === tenants * calls);

    expect((await client.run(await client.session(), 'hi')).output).toBe('Hello.');
    expect(await metric(client, 'stuck_tool_calls')).toBeLessThanOrEqual(workers + tenants);
    const logged = (words) => logger.warn.mock.calls.find(([message]) => message.includes(words))?.[1];
    expect(await until(() => logged('stuck'))).toMatchObject({ tenant: 'noisy-1', tool: 'hang' });
    if (tenants * calls === workers) return;
    expect(await until(() => logged('share'))).toMatchObject({ tenant: expect.stringContaining('noisy') });
  },
  240_000,
);

test("a quiet tenant's run overtakes the burst that came just before it", async () => {
  const { client, as, server, world } = await startServer();
  const busy = await as('busy', 'user');
  const [session, sessions] = [await client.session(), await times(40, busy.session)];
  const run = ({ headers }, path, input) =>
    server.app.request(`${path}/runs?wait=true`, { method: 'POST', headers, body: JSON.stringify({ input }) });
  await client.run(session, 'first');
  await until(async () => !(await metric(client, 'active_sessions')));
  await Promise.all([...sessions.map((path) => run(busy, path, 'burst')), run(client, session, 'quiet')]);
  expect(world.requests).toHaveLength(42);
  expect(world.requests.indexOf('quiet')).toBeLessThan(10);
});

test('more tenants than workers wait their turn', async () => {
  const { client, as, world } = await startServer({ limits: { workers: 4 } });
  const runs = await times(6, async (number) => {
    const tenant = await as(`tenant-${number}`, 'user');
    const session = await tenant.session();
    return [tenant, session, await tenant.start(session, 'hold')];
  });
  await until(() => world.requests.length === 4);
  expect([await metric(client, 'active_sessions'), await metric(client, 'waiting_sessions')]).toEqual([4, 2]);
  world.release();
  for (const [tenant, ...run] of runs) expect((await tenant.result(...run)).status).toBe('completed');
});

test('a run that kills every process uses up its own attempts, and not those of its neighbours', async () => {
  const world = createWorld();
  let kills = 0;
  let isDying = false;
  world.reply = async ({ messages, signal }) => {
    const isFatal = textOf(messages.at(-1).content) === 'fatal';
    if (isFatal) [kills, isDying] = [kills + 1, true];
    else await sleep(20);
    if (isDying || !kills) await once(signal, 'abort');
    return 'Done.';
  };
  let server = await startServer({ world });
  const start = async (tenant, input) => {
    const client = await server.as(tenant, 'user');
    return client.start(await client.session(), input);
  };
  const runIds = [...(await times(3, () => start('innocent', 'hi'))), await start('guilty', 'fatal')];
  const reasons = () => Promise.all(runIds.map(async (id) => (await server.backend.records.run(id)).result?.reason));
  while (await until(async () => isDying || (await reasons()).every(Boolean))) {
    if (!isDying) break;
    await server.stop();
    isDying = false;
    server = await startServer({ world, folder: server.folder });
  }
  expect(await reasons()).toEqual(['completed', 'completed', 'completed', 'too_many_attempts']);
  expect(kills).toBeLessThanOrEqual(10);
});

test('the work for runs that queue in one session, each with a client that waits, is linear', async () => {
  async function workFor(count) {
    const meter = storeMeter();
    const { client, world } = await startServer({ wrap: meter.wrap });
    const session = await client.session();
    await client.start(session, 'hold');
    return meter.during(async () => {
      const results = times(count, (index) => client.run(session, `${index} ${'x'.repeat(100)}`));
      await until(async () => (await client.get('/healthz')) && meter.total.calls > 4 * count);
      world.release();
      expect(new Set((await results).map(({ status }) => status))).toEqual(new Set(['completed']));
    });
  }
  const [few, many] = [await workFor(30), await workFor(120)];
  expect(many.calls / few.calls).toBeLessThan(8);
  expect(many.bytes / few.bytes).toBeLessThan(8);
});

test('input that is parked behind an approval is limited in bytes, and no sweep or list loads it', async () => {
  const SIZE = 500_000;
  const meter = storeMeter();
  const options = { wrap: meter.wrap, limits: { queuedBytes: 8.5 * SIZE } };
  const first = await startServer(options);
  const session = await first.client.session();
  const [{ callId }] = (await first.client.run(session, 'pay 5')).pendingApprovals;
  const park = () => first.client.post(`${session}/runs`, { input: 'x'.repeat(SIZE) });
  for (let parked = 0; parked < 7; parked++) await park();
  // The store gives the new run back, and none of the others.
  expect((await meter.during(park)).bytes).toBeLessThan(1.1 * SIZE);
  expect(await park()).toMatchObject({ status: 429, body: { error: { message: expect.stringContaining('bytes') } } });
  const other = await first.as('other', 'user');
  expect((await other.run(await other.session(), 'hi')).status).toBe('completed');
  await first.stop();

  let client;
  const sweepsAndLists = await meter.during(async () => {
    ({ client } = await startServer({ ...options, folder: first.folder, world: first.world }));
    for (const list of ['sessions', 'approvals', `approvals/${callId}`, 'writes', 'questions', 'audit']) {
      expect((await client.get(`/v1/${list}`)).status).toBe(200);
    }
    expect((await client.get(`${session}/messages`)).status).toBe(200);
  });
  expect(sweepsAndLists.bytes).toBeLessThan(SIZE / 10);
  expect((await meter.during(() => client.get(session))).bytes).toBeLessThan(3.1 * SIZE);
  expect((await client.post(`/v1/approvals/${callId}`, { approve: false })).status).toBe(202);
});

test('a reader that does not read costs one page, however many images its session has', async () => {
  const meter = storeMeter();
  const { client, server } = await startServer({ wrap: meter.wrap });
  const session = await client.session();
  const image = [{ type: 'image', mediaType: 'image/png', data: 'AAAA'.repeat(100_000) }];
  for (let sent = 0; sent < 8; sent++) await client.run(session, image);

  const READERS = 20;
  const { bytes } = await meter.during(() =>
    times(READERS, async () => {
      const reader = (await server.app.request(`${session}/events`, { headers: client.headers })).body.getReader();
      for (const _ of ['a heartbeat', 'the first page']) await reader.read();
    }).then(() => client.get('/healthz')),
  );
  expect(bytes / READERS).toBeGreaterThan(400_000);
  expect(bytes / READERS).toBeLessThan(500_000);
});

test('answering an approval without its session costs the same, however many others wait', async () => {
  const meter = storeMeter();
  const { client, world } = await startServer({ wrap: meter.wrap });
  const ask = async () => (await client.run(await client.session(), 'pay 5')).pendingApprovals[0].callId;
  async function bytesToAnswer() {
    const callId = await ask();
    await until(() => !world.open);
    return (await meter.during(() => client.answer(callId, { approve: true }))).bytes;
  }
  const alone = await bytesToAnswer();
  await times(60, ask);
  expect(await bytesToAnswer()).toBeLessThan(1.5 * alone);
  expect(world.payments).toHaveLength(2);
});
