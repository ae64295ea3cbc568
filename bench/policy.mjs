// What 20 rules and a limit add to a write. The same calls go through an agent with and without the policy.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { allow, ask, createPolicy, deny, inMemoryLimitStore, limit, rule } from '@reins/policy';
import { sqliteLimitStore } from '@reins/policy/sqlite';

const ROUNDS = 7;
const SESSIONS = 40;
const WRITES = 25;
const DAY_MS = 86_400_000;

let paid = 0;
const parameters = { type: 'object' };
const getOrder = tool({ name: 'get_order', description: 'Reads.', parameters, execute: () => ({ refundable: 100 }) });
const refund = tool({ name: 'refund', description: 'Pays.', parameters, sideEffect: true, execute: () => ++paid });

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

const options = { context: { user: 'clerk' } };
const args = { customer: 'ada', amount: 12.34 };
const step = (name, order) => ({
  calls: [{ name, arguments: { ...args, order } }],
  usage: { inputTokens: 1, outputTokens: 1 },
});

const WORKLOADS = {
  async 'One turn in which the model makes every write'(open) {
    const writes = Array.from({ length: WRITES }, (_, n) => step('refund', n));
    await using agent = open([step('get_order'), ...writes, 'Done.']);
    await agent.run('Refund them.', options);
  },
  async 'A run for each write, by callTool'(open) {
    await using agent = open([]);
    await agent.callTool('get_order', {}, options);
    for (let write = 0; write < WRITES; write++) await agent.callTool('refund', args, options);
  },
};

/** Microseconds of CPU for one write, which leaves out the wait for the disk. */
async function cpuPerWrite(workload, extensions) {
  const shared = { tools: [getOrder, refund], authorize: () => true, extensions };
  const before = process.cpuUsage();
  paid = 0;
  for (let session = 0; session < SESSIONS; session++) {
    await workload((script) => new Agent({ ...shared, llmClient: scriptedClient(script) }));
  }
  const { user, system } = process.cpuUsage(before);
  if (paid !== SESSIONS * WRITES) throw new Error(`Only ${paid} writes ran.`);
  return (user + system) / paid;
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

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
for (const [title, workload] of Object.entries(WORKLOADS)) {
  const samples = Object.fromEntries(Object.keys(setups).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, extensions] of Object.entries(setups))
      samples[name].push(await cpuPerWrite(workload, extensions));
  }
  console.log(title);
  for (const [name, values] of Object.entries(samples)) {
    const added =
      name === 'no policy' ? '' : `, which adds ${(median(values) - median(samples['no policy'])).toFixed(0)} µs`;
    console.log(`  ${name}: ${median(values).toFixed(0)} µs of CPU for a write${added}`);
  }
}
for (const file of files) file.close();
rmSync(folder, { recursive: true });
