import { expect, test } from 'vitest';
import { startDesk } from './support/desk.ts';
import { until } from './support/harness.ts';

/** Each model call of the desk then costs $0.10. */
const price = { input: 50, output: 500 };

test('a budget in dollars stops a turn and later runs, for one tenant', async () => {
  const { clerk, as, backend } = await startDesk({
    price,
    authorize: () => true,
    server: { limits: { monthlyUsd: 0.3 } },
  });
  await clerk.call('refund', { amount: 5 });
  const { session, result } = await clerk.call('refund', { amount: 6 });
  expect(result.reason).toBe('cost_budget_exceeded');
  expect(await clerk.post(`${session}/runs`, { input: 'hi' })).toMatchObject({
    status: 429,
    body: { error: { code: 'budget_exceeded', message: expect.stringContaining('$0.3') } },
  });
  const spent = { inputTokens: 3000, outputTokens: 300, costUsd: 0.3 };
  const usage = (await clerk.get('/v1/usage')).body;
  expect(usage).toMatchObject({ ...spent, budgetUsd: 0.3, byModel: { scripted: spent } });
  expect(Object.keys(usage.byDay)[0]).toMatch(new RegExp(`^${usage.period}-\\d\\d$`));
  expect((await clerk.get('/v1/usage?period=2020-01')).body).toMatchObject({ costUsd: 0, byDay: {} });

  const other = await as('other', 'olga');
  expect((await other.run(await other.session(), 'hi')).status).toBe('completed');
  await clerk.send('DELETE', session);
  await backend.budgets.set('acme', 10);
  await until(async () => (await clerk.get('/v1/usage')).body.budgetUsd === 10);
  expect((await clerk.run(await clerk.session(), 'hi')).status).toBe('completed');
  expect((await clerk.get('/v1/usage')).body.costUsd).toBe(0.4);
});

test('a model with no price has no cost, and cannot run under a budget in dollars', async () => {
  let budget;
  const { clerk } = await startDesk({ server: { monthlyUsdOf: () => budget } });
  await clerk.run(await clerk.session(), 'hi');
  expect((await clerk.get('/v1/usage')).body).toMatchObject({ inputTokens: 1000, costUsd: null, budgetUsd: null });
  budget = 100;
  expect(await clerk.run(await clerk.session(), 'hi')).toMatchObject({
    ...{ reason: 'price_unknown', modelCalls: 0 },
    error: expect.stringContaining('price: { input, output }'),
  });
});
