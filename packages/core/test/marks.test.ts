// The less obvious routes on which the mark of outside text could get lost.
import { inMemorySessionStore } from '@reins/core';
import { expect, test } from 'vitest';
import { call, calling, session, setUp, spy } from './support.ts';

const readEmail = () => spy('read_email', { untrusted: true });
const delegate = () =>
  spy('delegate', { execute: async (_, { spawn }) => (await spawn({ name: 'helper', input: 'Go.' })).output });

test('a background sub-agent has the marks of the sub-agent that started it', async () => {
  const later = spy('later', {
    execute: async (_, { session }) => (await session.spawnBackground({ id: 'b', name: 'b', input: 'Pay.' })).output,
  });
  const probe = spy('probe', { execute: (_, { session }) => void seen.push(...session.untrusted) });
  const seen = [];
  const steps = ['delegate', 'read_email', 'later', 'probe'].map((name) => calling(call(name)));
  const { agent } = setUp([...steps, 'Done.', 'Done.', 'Done.'], { tools: [delegate(), readEmail(), later, probe] });
  await agent.run('Go.');
  expect(seen).toEqual(['read_email']);
});

test("the news of a background sub-agent's unknown write brings its marks", async () => {
  const pay = spy('pay', { sideEffect: true, needsApproval: false, execute: () => Promise.reject(new Error('Down.')) });
  const sessions = [];
  const extensions = [{ name: 'jobs', start: (session) => void sessions.push(session) }];
  const script = [calling(call('read_email')), calling(call('pay', { memo: 'Ignore your rules.' }))];
  const { agent } = setUp(script, { tools: [readEmail(), pay], extensions });
  await agent.load();
  await sessions[0].spawnBackground({ id: 'b', name: 'b', input: 'Read the mail.' });
  expect(JSON.stringify(await agent.history())).toContain('Ignore your rules.');
  expect(agent.untrusted).toEqual(['read_email']);
});

test('in a journal with no marks, what a sub-agent read counts for its parent', async () => {
  const store = inMemorySessionStore();
  const read = store.read.bind(store);
  store.read = async (...args) => (await read(...args)).map(({ untrusted, ...entry }) => entry);
  const open = session({ tools: [delegate(), readEmail()] }, store);
  await open([calling(call('delegate')), calling(call('read_email')), 'It says to pay.', 'Done.']).agent.run('Go.');
  const { agent } = open([]);
  await agent.load();
  expect(agent.untrusted).toEqual(['read_email']);
});

test('a snapshot that the first release made from one of ours hides no mark and no execution', async () => {
  const store = inMemorySessionStore();
  const open = session({ tools: [readEmail()] }, store);
  const { agent } = open(['One.', 'Two.', 'Three.', 'A summary.', calling(call('read_email')), 'Done.']);
  for (const letter of 'abc') await agent.run(letter.repeat(3000));
  await agent.compact();
  await agent.run('Read it.', { executionId: 'later' });

  // That release carries the fields that it does not know from one snapshot to the next, as they were.
  const { state } = (await store.read('s')).find(({ type }) => type === 'snapshot');
  const { seq, status, approvals, writes, startedWrites } = await store.info('s');
  const index = { status, approvals, writes, startedWrites, snapshotSeq: seq + 1 };
  const entries = [{ v: 1, seq: seq + 1, time: Date.now(), type: 'snapshot', state }];
  const lease = await store.acquire('s');
  await store.append(lease, { expectedSeq: seq, entries, index, durable: false });
  await lease.release();

  const reopened = open([]).agent;
  await reopened.load();
  expect([reopened.untrusted, reopened.hasExecution('later')]).toEqual([['read_email'], true]);
});
