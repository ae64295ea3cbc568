// What 20 rules and a limit add to a write. The same calls go through an agent with and without the policy.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { allow, ask, createPolicy, deny, inMemoryLimitStore, limit, rule } from '@reins/policy';
import { sqliteLimitStore } from '@reins/policy/sqlite';

const ROUNDS = 9;
const SESSIONS = 40;
const WRITES = 25;
const DAY_MS = 86_400_000;

const parameters = { type: 'object' };
const getOrder = tool({ name: 'get_order', description: 'Reads.', parameters, execute: () => ({ refundable: 100 }) });
const refund = tool({ name: 'refund', description: 'Pays.', parameters, sideEffect: true, execute: () => 'Paid.' });

// Every rule names the write, and five of them read the session's earlier calls.
const KINDS = [
  ({ args }) => args.amount > 5000 && ask('That is large.', { role: 'manager' }),
  ({ untrusted }) => untrusted.length > 0 && ask('Outside text was read.'),
  ({ context }) => context.user !== 'clerk' && deny('Only clerks refund.'),
  async ({ args, earlier }) =>
    args.amount <= (await earlier(getOrder)).at(-1).result.refundable ? allow() : deny('No.'),
];
const rules = [
  ...Array.from({ length: 20 }, (_, n) => rule(`rule-${n}`, refund, KINDS[n % KINDS.length])),
  limit('daily', refund, {
    amount: ({ args }) => args.amount,
    per: ({ args }) => args.customer,
    max: 1e9,
    windowMs: DAY_MS,
  }),
];

/** Microseconds of CPU for one write, which leaves out the wait for the disk. */
async function cpuPerWrite(extensions) {
  const before = process.cpuUsage();
  for (let session = 0; session < SESSIONS; session++) {
    const agent = new Agent({
      llmClient: scriptedClient([]),
      tools: [getOrder, refund],
      authorize: () => true,
      extensions,
    });
    const options = { context: { user: 'clerk' } };
    await agent.callTool('get_order', {}, options);
    for (let write = 0; write < WRITES; write++) {
      const { status, error } = await agent.callTool('refund', { customer: 'ada', amount: 12.34 }, options);
      if (status !== 'completed') throw new Error(error);
    }
    await agent.close();
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / (SESSIONS * WRITES);
}

async function fill(store, count) {
  const claim = { counter: JSON.stringify(['daily', 'ada']), amount: 1n, expiresAt: Date.now() + DAY_MS };
  await Promise.all(
    Array.from({ length: count }, (_, n) => store.reserve([claim], { holder: `${n}`, now: Date.now() })),
  );
  return store;
}

const folder = mkdtempSync(join(tmpdir(), 'reins-policy-'));
const files = ['new.db', 'full.db'].map((name) => sqliteLimitStore(join(folder, name)));
const withStore = (store) => [createPolicy({ rules, store })];
const setups = {
  'no policy': [],
  'in memory': withStore(inMemoryLimitStore()),
  'in memory, 100,000 reservations': withStore(await fill(inMemoryLimitStore(), 100_000)),
  'SQLite, with its sync': withStore(files[0]),
  'SQLite, with its sync, 100,000 reservations': withStore(await fill(files[1], 100_000)),
  'SQLite, with no file to sync': withStore(sqliteLimitStore(':memory:')),
};

const samples = Object.fromEntries(Object.keys(setups).map((name) => [name, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, extensions] of Object.entries(setups)) samples[name].push(await cpuPerWrite(extensions));
}
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const base = median(samples['no policy']);
for (const [name, values] of Object.entries(samples)) {
  const added = name === 'no policy' ? '' : `, which adds ${(median(values) - base).toFixed(0)} µs`;
  console.log(`${name}: ${median(values).toFixed(0)} µs of CPU for a write${added}`);
}
for (const file of files) file.close();
rmSync(folder, { recursive: true });
