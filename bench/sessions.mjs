// What the SQLite session store costs: opening a session with a short and a long past, and a turn with a write.
//   node --conditions=reins-source bench/sessions.mjs
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { sqliteSessionStore } from '@reins/sessions';

const folder = mkdtempSync(join(tmpdir(), 'reins-bench-'));
const round = (value) => Number(value.toFixed(2));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const sign = tool({
  name: 'sign',
  description: 'Signs a page.',
  parameters: { type: 'object' },
  sideEffect: true,
  execute: () => 'A line of the page. '.repeat(100),
});
const llmClient = scriptedClient(({ messages, tools }) => {
  if (!tools.length) return 'The pages so far have been signed.';
  return messages.at(-1).role === 'tool' ? 'Signed.' : { calls: [{ name: 'sign' }] };
});
const agentOn = (sessionStore, sessionId) =>
  new Agent({ llmClient, sessionStore, sessionId, tools: [sign], authorize: () => true, maxContextTokens: 32_000 });

async function turn(agent) {
  const { status, error } = await agent.run('Sign the next page.');
  if (status !== 'completed') throw new Error(error);
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The live context swells and shrinks between summaries, so opening is timed after each of 100 further turns. */
async function opening(entries) {
  const path = join(folder, `past-${entries}.db`);
  const writer = sqliteSessionStore(path);
  const agent = agentOn(writer, 'long');
  while (((await writer.info('long'))?.seq ?? 0) < entries) await turn(agent);
  writer.close();
  const fileMB = round(statSync(path).size / 1e6);

  const store = sqliteSessionStore(path);
  const times = [];
  for (let sample = 0; sample < 100; sample++) {
    const reopened = agentOn(store, 'long');
    times.push(await timed(() => reopened.load()));
    await turn(reopened);
  }
  store.close();
  return {
    entries,
    'file, MB': fileMB,
    'open, median ms': round(median(times)),
    'worst ms': round(Math.max(...times)),
  };
}

async function turns(sessions, total) {
  const store = sqliteSessionStore(join(folder, `busy-${sessions}.db`));
  const work = async (_, lane) => {
    for (let done = 0; done < total / sessions; done++) await turn(agentOn(store, `${lane}-${done}`));
  };
  const ms = await timed(() => Promise.all(Array.from({ length: sessions }, work)));
  store.close();
  return { 'sessions at once': sessions, 'turns a second': Math.round((total / ms) * 1000) };
}

try {
  await opening(100);
  console.log('Opening a session (32,000-token window)');
  console.table([await opening(1000), await opening(10_000)]);
  console.log('Turns of two model calls and one write, whose start is synced to disk');
  console.table([await turns(1, 500), await turns(1000, 3000)]);
} finally {
  rmSync(folder, { recursive: true });
}
