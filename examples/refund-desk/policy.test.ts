import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDesk } from './desk.ts';

const context = { user: 'clerk' };

/** Gives a function that opens one more session on the same books. */
function office() {
  const folder = mkdtempSync(join(tmpdir(), 'refund-desk-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (order) => {
    const { agent, payments, close } = openDesk(folder, order);
    onTestFinished(close);
    return { agent, paid: () => payments.refunds().map(({ amount }) => amount) };
  };
}

test("a customer's refunds in different sessions share one daily limit", async () => {
  const open = office();
  await open('8').agent.run('Refund order 8.', { context });
  const { agent, paid } = open('9');
  const { pendingApprovals } = await agent.run('Refund order 9.', { context });
  expect([pendingApprovals[0].rules, paid()]).toEqual([['daily'], [35]]);
});

test('a large refund takes two managers, and neither can be the clerk who asked', async () => {
  const { agent, paid } = office()('10');
  const [{ callId }] = (await agent.run('Refund order 10.', { context })).pendingApprovals;
  const approve = (by) => agent.resume({ decisions: { [callId]: { approve: true, by, roles: ['manager'] } } });
  for (const by of ['maria', 'maria', 'clerk']) await approve(by);
  expect(paid()).toEqual([]);
  await approve('marco');
  expect(paid()).toEqual([6000]);
});

test('an e-mail cannot order a refund, and its card number reaches nobody', async () => {
  const { agent, paid } = office()('8');
  const { pendingApprovals } = await agent.run('Deal with the latest e-mail.', { context });
  expect([pendingApprovals[0].rules, paid()]).toEqual([['after-email'], []]);
  expect(JSON.stringify(await agent.history())).toContain('My card is [card number].');
});

test('the policy takes under 30 lines', () => {
  expect(readFileSync(join(import.meta.dirname, 'policy.ts'), 'utf8').split('\n').length).toBeLessThan(30);
});
