// The fixture was written by format version 1, and is never made again. A new version adds a fixture of its own.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, textOf, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import { requestFault } from './support/requests.ts';
import { openStore, scratchPath } from './support/scratch.ts';

const ENTRY_TYPES =
  `approval_decided approval_requested call_finished child_closed cleared compacted extension_state message
  results_clipped snapshot turn_ended turn_resumed turn_started usage write_settled write_started`.split(/\s+/);

function frozenStore() {
  const path = scratchPath();
  copyFileSync(join(import.meta.dirname, 'fixtures', 'sessions-v1.db'), path);
  return openStore(path);
}

/** Makes the agent fold every entry, since none is left that it could start from. */
function withoutSnapshots(store) {
  const [info, read] = [store.info.bind(store), store.read.bind(store)];
  const blank = ({ v, seq, time }) => ({ v, seq, time, type: 'extension_state', name: 'blank', value: null });
  return Object.assign(store, {
    info: async (id) => ({ ...(await info(id)), snapshotSeq: 0 }),
    read: async (...range) => (await read(...range)).map((entry) => (entry.type === 'snapshot' ? blank(entry) : entry)),
  });
}

async function carryOn(sessionStore) {
  const refund = vi.fn(() => 'Refunded 7.');
  const delegate = async (_, { spawn }) => (await spawn({ name: 'helper', input: 'Refund order 7.' })).output;
  const describe = (name) => ({ name, description: name, parameters: { type: 'object' } });
  const llmClient = scriptedClient(['The refund is made.', 'Order 7 is refunded.']);
  const agent = new Agent({
    llmClient,
    sessionStore,
    sessionId: 'frozen',
    tools: [
      tool({ ...describe('refund'), sideEffect: true, execute: refund }),
      tool({ ...describe('delegate'), execute: delegate }),
    ],
    commands: [{ name: 'plan', description: 'Shows the plan.', run: (_, session) => session.state('plan') }],
  });

  const { approvals, writes } = await agent.pending();
  expect(approvals).toMatchObject([
    { name: 'refund', arguments: { order: 7, amount: 640 }, context: { user: 'clerk' } },
  ]);
  expect(writes).toMatchObject([{ arguments: { order: 91 }, reason: expect.stringContaining('reset') }]);
  expect(agent.usage).toMatchObject({ inputTokens: 106_754, outputTokens: 336, complete: true });
  expect(await agent.commands[0].run()).toBe('refund order 7');
  expect(textOf((await agent.history()).messages[0].content)).toBe('Read the orders.');

  const result = await agent.resume({ decisions: { [approvals[0].callId]: true } });
  expect(result).toMatchObject({ status: 'completed', output: 'Order 7 is refunded.' });
  expect(refund).toHaveBeenCalledOnce();
  expect(llmClient.requests.map(({ messages }) => requestFault(messages))).toEqual([undefined, undefined]);
  return llmClient.requests.map(({ messages }) => messages);
}

test('the frozen journal holds every kind of entry', async () => {
  const entries = await frozenStore().read('frozen');
  expect([...new Set(entries.map(({ type }) => type))].sort()).toEqual(ENTRY_TYPES);
});

test('a session of version 1 carries on, alike from its snapshot and from its first entry', async () => {
  const requests = await carryOn(frozenStore());
  expect(JSON.stringify(requests[1])).toMatch(
    /Orders 1 to 8 were read.*Refunded 5.*It is in the books.*The refund is made/,
  );
  expect(await carryOn(withoutSnapshots(frozenStore()))).toEqual(requests);
});

test("a write of version 1 that was cut short keeps its approver's edit", async () => {
  const agent = new Agent({
    llmClient: scriptedClient([]),
    sessionStore: frozenStore(),
    sessionId: 'frozen-in-a-write',
  });
  expect((await agent.resume()).pendingWrites).toMatchObject([{ arguments: { order: 8, amount: 90 } }]);
  expect(textOf((await agent.history()).messages.at(-1).content)).toMatch(/edited.*"amount":90.*\n.*unknown/);
});

test('entries of a newer version are refused, and nothing is added to them', async () => {
  const sessionStore = frozenStore();
  const { seq, ...index } = await sessionStore.info('frozen');
  const lease = await sessionStore.acquire('frozen');
  const entries = [{ v: 99, seq: seq + 1, time: Date.now(), type: 'novelty' }];
  await sessionStore.append(lease, { expectedSeq: seq, entries, index, durable: false });
  await lease.release();

  const agent = new Agent({ llmClient: scriptedClient([]), sessionStore, sessionId: 'frozen' });
  expect(await agent.resume()).toMatchObject({ status: 'failed', error: expect.stringContaining('Upgrade Reins') });
  expect((await sessionStore.info('frozen')).seq).toBe(seq + 1);
});
