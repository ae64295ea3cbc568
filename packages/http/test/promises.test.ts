// A write never runs twice, and nothing waits where nobody can see it, whatever is lost on the way.
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError, readActivity } from '@reins/core';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchSyncs } from './support/disk.ts';
import { clientOf, createWorld, scratchFolder, startServer, until } from './support/harness.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, fdatasync: vi.fn(fs.fdatasync) };
});

const never = () => new Promise(() => {});
const HOUR_MS = 3_600_000;
const UNASKED = { authorize: () => true };

async function stoppedInWrite(begin, options) {
  const first = await startServer(options);
  const session = await first.client.session();
  first.world.onPay = never;
  const runId = await begin(first.client, session);
  await until(() => first.world.payments.length);
  await first.stop();
  first.world.onPay = () => {};
  return { folder: first.folder, world: first.world, session, runId };
}

const payUnasked = (client, session) => client.start(session, 'pay 5');
async function payOnceApproved(client, session) {
  const [{ callId }] = (await client.run(session, 'pay 5')).pendingApprovals;
  return (await client.post(`/v1/approvals/${callId}`, { approve: true })).body.runId;
}

test('a run that is delivered again after later runs have ended gets its old result, and pays nothing', async () => {
  const { client, world, folder, stop } = await startServer({ agent: UNASKED });
  const session = await client.session();
  const paid = await client.run(session, 'pay 5');
  await client.run(session, 'and then');
  await stop();
  const database = new Database(join(folder, 'server.db'));
  database.exec('UPDATE runs SET attempt = 0, may_write = 0, ended_at = NULL, result = NULL');
  database.close();

  const next = await startServer({ folder, world, agent: UNASKED });
  expect(await next.client.result(session, paid.runId)).toMatchObject({ status: 'completed', output: paid.output });
  expect([world.payments.length, world.requests.length]).toEqual([1, 3]);
});

test('what was acknowledged outlasts a power cut: a key, a result, an answer and a revocation', async () => {
  const folder = scratchFolder();
  const disk = watchSyncs(folder);
  const { client, as, backend, world } = await startServer({ folder });
  const afterCut = async (token = client.token) => {
    const spared = createWorld();
    spared.release();
    return { ...clientOf((await startServer({ folder: disk.cut(), world: spared })).url, token), world: spared };
  };
  const session = await client.session();
  const submit = (through) => through.post(`${session}/runs`, { input: 'hold' }, { 'Idempotency-Key': 'one' });
  const { runId } = (await submit(client)).body;
  expect((await submit(await afterCut())).body.runId).toBe(runId);
  world.release();

  const [{ callId }] = (await client.run(session, 'pay 5')).pendingApprovals;
  expect(await (await afterCut()).approvals()).toMatchObject([{ id: callId }]);
  const answered = (await client.answer(callId, { approve: true })).body;
  const later = await afterCut();
  expect((await later.result(session, answered.runId)).status).toBe('completed');
  expect([await later.transcript(session), later.world.payments]).toEqual([await client.transcript(session), []]);

  const leaver = await as('acme', 'leaver');
  await backend.tokens.revoke((await backend.tokens.list()).find(({ user }) => user === 'leaver').id);
  expect((await (await afterCut(leaver.token)).get('/v1/me')).status).toBe(401);
});

test('a power cut in a write leaves it unknown, and it does not run again', async () => {
  const folder = scratchFolder();
  const disk = watchSyncs(folder);
  const { client, world } = await startServer({ folder, agent: UNASKED });
  const session = await client.session();
  const { promise: spared, resolve } = Promise.withResolvers();
  world.onPay = () => resolve(disk.cut());
  const runId = await client.start(session, 'pay 5');
  const next = await startServer({ folder: await spared, agent: UNASKED });
  expect(await next.client.result(session, runId)).toMatchObject({ pendingWrites: [{ name: 'pay' }] });
  expect(next.world.payments).toEqual([]);
});

test('runs that come together share their syncs', async () => {
  const folder = scratchFolder();
  const disk = watchSyncs(folder);
  const { client, server } = await startServer({ folder });
  const sessions = await Promise.all(Array.from({ length: 40 }, client.session));
  const before = disk.syncs;
  const init = { method: 'POST', headers: client.headers, body: '{"input":"hi"}' };
  await Promise.all(sessions.map((session) => server.app.request(`${session}/runs?wait=true`, init)));
  expect(disk.syncs - before).toBeLessThan(sessions.length / 2);
});

const moveAway = (path) => rmSync(path);
const cutToNothing = (path) => writeFileSync(path, '');

test.each([
  ['moved away', 'that ran unasked', moveAway, payUnasked, UNASKED],
  ['cut to nothing', 'that ran unasked', cutToNothing, payUnasked, UNASKED],
  ['moved away', 'that was approved', moveAway, payOnceApproved, undefined],
])('with the journal %s, a write %s ends as unknown, with safe advice', async (_how, _which, damage, begin, agent) => {
  const { folder, world, session, runId } = await stoppedInWrite(begin, { agent });
  damage(join(folder, 'sessions.db'));
  const { client } = await startServer({ folder, world, agent });
  expect(await client.result(session, runId)).toMatchObject({
    reason: 'write_result_unknown',
    error: expect.stringContaining('Check which of its writes took effect'),
  });
  expect((await client.run(session, 'hi')).output).toBe('echo: hi');
  expect(world.payments).toHaveLength(1);
});

test('a journal that is restored from before the answer does not pay again', async () => {
  const first = await startServer();
  const { folder, world } = first;
  const session = await first.client.session();
  const [{ callId }] = (await first.client.run(session, 'pay 5')).pendingApprovals;
  await first.stop();
  const [journal, backup] = [join(folder, 'sessions.db'), join(folder, 'backup')];
  copyFileSync(journal, backup);
  const answer = async (client) => (await client.post(`/v1/approvals/${callId}`, { approve: true })).body.runId;
  const { runId } = await stoppedInWrite(answer, { folder, world });
  copyFileSync(backup, journal);

  const { client } = await startServer({ folder, world });
  expect((await client.result(session, runId)).reason).toBe('write_result_unknown');
  expect(world.payments).toHaveLength(1);
});

test('a token that may not settle an unknown write cannot erase it with its session', async () => {
  const { folder, world, session, runId } = await stoppedInWrite(payUnasked, { agent: UNASKED });
  const { client, as } = await startServer({ folder, world });
  const clerk = await as('acme', 'clerk', false);
  expect((await clerk.send('DELETE', session)).status).toBe(409);
  const [{ callId }] = (await client.result(session, runId)).pendingWrites;
  expect((await clerk.send('DELETE', session)).status).toBe(409);
  await client.post(`/v1/writes/${callId}`, { applied: true });
  expect((await clerk.send('DELETE', session)).status).toBe(204);
});

test('an approval expires with nobody asking: an event comes, the model is told, and the session rests', async () => {
  const { client, world } = await startServer({ agent: { limits: { approvalTtlMs: HOUR_MS } } });
  const session = await client.session();
  const stream = await client.follow(session);
  await client.run(session, 'pay 5');
  await stream.upTo('turn_end');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * HOUR_MS });
  onTestFinished(() => void vi.useRealTimers());

  expect((await stream.upTo('turn_end')).at(-1)).toMatchObject({
    status: 'completed',
    output: expect.stringContaining('expired'),
  });
  expect((await client.get(session)).body).toMatchObject({ status: 'idle', approvals: [] });
  expect((await client.get('/v1/sessions')).body.sessions).toMatchObject([{ status: 'idle' }]);
  expect(world.payments).toEqual([]);
});

test.each([
  ['invalid_configuration', new ConfigError('buildProject failed.')],
  ['too_many_attempts', new Error('The database of the plugin is away.')],
])('a recovery that fails with %s still shows its unknown write', async (reason, error) => {
  const { folder, session, runId } = await stoppedInWrite(payUnasked, { agent: UNASKED });
  const database = new Database(join(folder, 'server.db'));
  database.exec('UPDATE runs SET attempt = 9');
  database.close();
  const { client } = await startServer({ folder, openAgent: () => Promise.reject(error) });
  expect(await client.result(session, runId)).toMatchObject({ reason, pendingWrites: [{ arguments: { amount: 5 } }] });
  expect((await client.get('/v1/writes')).body.writes).toHaveLength(1);
});

test('a stream that breaks costs the tenant what it costs in the journal, once', async () => {
  const { client, world, backend, folder, stop } = await startServer();
  world.reply = ({ onText }) => onText('It begins') ?? new Error('The stream broke.');
  const session = await client.session();
  expect((await client.run(session, 'word '.repeat(8000))).status).toBe('failed');
  const [{ sessionId }] = await backend.sessionStore.list();
  const { activity } = await readActivity(backend.sessionStore, sessionId);
  const journalled = activity.reduce((sum, { estimate = 0 }) => sum + estimate, 0);
  expect(journalled).toBeGreaterThan(8000);
  expect((await client.get('/v1/usage')).body.inputTokens).toBe(journalled);
  await stop();
  expect((await (await startServer({ folder })).client.get('/v1/usage')).body.inputTokens).toBe(journalled);
});

test('an input that is cancelled before its turn is named in its last event, since no transcript has it', async () => {
  const { client, world } = await startServer();
  const session = await client.session();
  await client.start(session, 'hold');
  await until(() => world.requests.length);
  await client.start(session, 'behind');
  await client.post(`${session}/cancel`);
  const endings = (await (await client.follow(session)).upTo('cancelled')).filter(({ type }) => type === 'turn_end');
  expect(endings.map(({ unsent }) => unsent)).toEqual([undefined, { input: 'behind', by: 'asker' }]);
});
