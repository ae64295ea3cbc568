import { expect, test } from 'vitest';
import { startDesk } from './support/desk.ts';

const only = (store, names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, store[name].bind(store)]));

/** A backend as somebody wrote it for the first release, with none of the members that came later. */
const wrap = ({ records, sessionStore, bus }) => ({
  records: only(
    records,
    `addSession session sessions deleteSession addRun run runByKey unfinishedRuns busySessions startRun
     recordProgress events usage prune`,
  ),
  sessionStore: only(sessionStore, 'acquire append read info list pending delete'),
  bus: only(bus, 'publish subscribe'),
  ...{ audit: undefined, webhooks: undefined, budgets: undefined },
});

test("a backend with only the first release's members serves that release's routes", async () => {
  const { clerk, desk } = await startDesk({ server: { wrap } });
  const { id, session } = await clerk.call('refund', { amount: 5 });
  expect((await clerk.get('/v1/sessions')).body.sessions).toMatchObject([{ status: 'suspended' }]);
  expect(await clerk.approvals()).toMatchObject([{ id }]);
  desk.onPay = () => Promise.reject(new Error('socket hang up'));
  expect((await clerk.answer(id, { approve: true, arguments: { amount: 4 } })).body.reason).toBe(
    'write_result_unknown',
  );
  expect((await clerk.get('/v1/writes')).body.writes).toMatchObject([{ id }]);
  expect((await clerk.post(`/v1/writes/${id}`, { applied: true })).status).toBe(200);
  expect(desk.paid).toEqual([[4, 'carl']]);

  expect((await clerk.run(session, 'hello')).output).toContain('hello');
  expect(await clerk.transcript(session)).toContain('hello');
  const stream = await clerk.follow(session);
  expect((await stream.upTo('write_settled')).at(-1)).toMatchObject({ by: 'carl' });
  await stream.close();
  expect((await clerk.get('/v1/usage')).body.inputTokens).toBe(2000);
  for (const path of ['/v1/me', '/readyz', '/metrics', session]) expect((await clerk.get(path)).status).toBe(200);
  expect((await clerk.post(`${session}/cancel`)).status).toBe(200);
  expect((await clerk.send('PATCH', session, { title: 'New' })).body.error.message).toContain('renameSession');
  expect((await clerk.send('DELETE', session)).status).toBe(204);
});
