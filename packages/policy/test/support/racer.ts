// One of several processes whose sessions race for one limit. It says "ready", and starts when it gets a line.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, ToolError, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPolicy, limit } from '@reins/policy';
import { sqliteLimitStore } from '@reins/policy/sqlite';
import { sqliteSessionStore } from '@reins/sessions';

const [folder, name, mode] = process.argv.slice(2);
const SESSIONS = 50;

const refund = tool({
  name: 'refund',
  description: 'Pays.',
  parameters: { type: 'object' },
  sideEffect: true,
  execute({ amount, declined }) {
    if (declined) throw new ToolError('Declined.');
    appendFileSync(join(folder, 'paid'), `${amount}\n`);
    if (mode === 'crash') process.kill(process.pid, 'SIGKILL');
  },
});
const store = sqliteLimitStore(join(folder, 'limits.db'));
const daily = limit('daily', refund, { amount: ({ args }) => args.amount, max: 10, windowMs: 86_400_000 });
const extensions = [createPolicy({ rules: [daily], store })];
const sessionStore = sqliteSessionStore(join(folder, 'sessions.db'));

async function play(index) {
  const call = { name: 'refund', arguments: { amount: 0.1, declined: index % 10 === 9 } };
  const llmClient = scriptedClient(({ messages }) => (messages.length === 1 ? { calls: [call] } : 'Done.'));
  const sessionId = `${name}-${index}`;
  const agent = new Agent({
    llmClient,
    tools: [refund],
    authorize: () => true,
    extensions,
    sessionStore,
    sessionId,
  });
  const { status, error, denials } = await agent.run('Refund it.');
  await agent.close();
  if (status !== 'completed' || denials.some(({ reason }) => !reason.includes('over the limit'))) {
    throw new Error(error ?? denials[0]?.reason);
  }
}

console.log('ready');
await once(process.stdin, 'data');

await Promise.all(Array.from({ length: SESSIONS }, (_, index) => play(index)));
// It dies even if it has lost every race.
if (mode === 'crash') process.kill(process.pid, 'SIGKILL');
store.close();
sessionStore.close();
