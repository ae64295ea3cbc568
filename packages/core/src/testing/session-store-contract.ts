import { ReinsError } from '../errors.ts';
import type { Awaitable } from '../json.ts';
import type { JournalBatch, SessionIndex, SessionInfo, SessionStore } from '../ports/session-store.ts';
import { type ContractCase, ensure, ensureEqual, ensureRejects } from './contract.ts';

const IDLE: SessionIndex = { status: 'idle', snapshotSeq: 0, approvals: [], writes: [], startedWrites: [] };
const AWKWARD_TEXT = 'NUL \0, half an emoji \ud83d, 汉字, \'quotes" and \\u0000';
const CALL = { callId: 'call_1', name: 'refund', arguments: { note: AWKWARD_TEXT }, reason: 'It is a write.' };
const APPROVAL = { ...CALL, context: { user: 'u1' }, requestedAt: 1_800_000_000_000, expiresAt: null };

function batch(expectedSeq: number, count: number, index: Partial<SessionIndex> = {}): JournalBatch {
  const entries = Array.from({ length: count }, (_, offset) => {
    const seq = expectedSeq + offset + 1;
    return { v: 1, seq, time: 1_800_000_000_000 + seq, type: 'note', text: `entry ${seq}` };
  });
  return { expectedSeq, entries, index: { ...IDLE, ...index }, durable: expectedSeq % 2 === 0 };
}

async function appendAlone(store: SessionStore, sessionId: string, written = batch(0, 1)): Promise<void> {
  const lease = await store.acquire(sessionId);
  await store.append(lease, written);
  await lease.release();
}

async function ensureConflict(work: () => unknown, subject: string): Promise<void> {
  const error = await ensureRejects(work, subject);
  ensure(
    error instanceof ReinsError && error.code === 'session_conflict',
    `${subject} should be a session_conflict, but is ${error}`,
  );
}

async function ensureIds(listing: Promise<SessionInfo[]>, expected: string[], subject: string): Promise<void> {
  const ids = (await listing).map(({ sessionId }) => sessionId);
  ensureEqual(ids, expected, subject);
}

async function ensureOneWins(attempts: Promise<unknown>[], subject: string): Promise<void> {
  const outcomes = await Promise.allSettled(attempts);
  const losers = attempts.filter((_, position) => outcomes[position]?.status === 'rejected');
  ensureEqual(attempts.length - losers.length, 1, `the number of ${subject} that succeed`);
  for (const loser of losers) await ensureConflict(() => loser, `each of the other ${subject}`);
}

const CHECKS: Record<string, (store: SessionStore) => Promise<void>> = {
  async 'a session exists only from its first entry'(store) {
    await store.acquire('s');
    ensureEqual(await store.info('s'), undefined, 'its info');
    ensureEqual(await store.read('s'), [], 'its journal');
    await ensureIds(store.list(), [], 'the list');
  },

  async 'entries come back in order, whole and in ranges'(store) {
    const lease = await store.acquire('s');
    for (const written of [batch(0, 3), batch(3, 1), batch(4, 8)]) await store.append(lease, written);
    await appendAlone(store, 'other');
    ensureEqual(await store.read('s'), batch(0, 12).entries, 'the journal');
    ensureEqual(await store.read('s', { after: 9 }), batch(9, 3).entries, 'the entries after 9');
    ensureEqual(await store.read('s', { after: 2, limit: 2 }), batch(2, 2).entries, 'two entries after 2');
    ensureEqual(await store.read('s', { after: 12 }), [], 'the entries after the last');
  },

  // A request is built from stored entries, and a provider's cache misses when keys change places.
  async 'any JSON is kept exactly, with its keys in order'(store) {
    const data = { zebra: AWKWARD_TEXT, a: [1.5, null, 1e21], long: 'x'.repeat(1_000_000) };
    const entries = batch(0, 1).entries.map((entry) => ({ ...entry, data }));
    await appendAlone(store, 's', { ...batch(0, 1), entries });
    ensure(JSON.stringify(await store.read('s')) === JSON.stringify(entries), 'an entry should come back unchanged');
  },

  async 'info holds the latest index, the sequence and the times'(store) {
    const index = { status: 'suspended' as const, snapshotSeq: 2, approvals: [APPROVAL] };
    await appendAlone(store, 's', batch(0, 2, { status: 'running', startedWrites: [CALL] }));
    await appendAlone(store, 's', batch(2, 2, index));
    const times = { createdAt: 1_800_000_000_001, updatedAt: 1_800_000_000_004 };
    const expected = { ...IDLE, ...index, ...times, sessionId: 's', seq: 4, held: false };
    ensureEqual(await store.info('s'), expected, 'its info');
    ensureEqual(await store.list(), [expected], 'the list');
    ensureEqual(await store.pending(), [expected], 'the pending list');
  },

  async 'a held session cannot be acquired until it is released'(store) {
    const lease = await store.acquire('s');
    ensureEqual(lease.sessionId, 's', "the lease's session");
    await ensureConflict(() => store.acquire('s'), 'acquiring a held session');
    await store.acquire('other');
    await store.append(lease, batch(0, 1));
    ensureEqual((await store.info('s'))?.held, true, '`held` in its info');
    ensureEqual((await store.list())[0]?.held, true, '`held` in the list');
    await lease.release();
    await store.acquire('s');
  },

  async 'of several who acquire at once, one wins'(store) {
    await ensureOneWins(
      Array.from({ length: 8 }, () => store.acquire('s')),
      'acquires',
    );
  },

  async 'a released lease can neither append nor free its successor'(store) {
    const old = await store.acquire('s');
    await old.release();
    await ensureConflict(() => store.append(old, batch(0, 1)), 'appending after a release');
    const successor = await store.acquire('s');
    await old.release();
    await ensureConflict(() => store.acquire('s'), 'acquiring after a repeated release');
    await ensureConflict(() => store.append(old, batch(0, 1)), "appending under a successor's lease");
    await store.append(successor, batch(0, 1));
  },

  async 'an append at the wrong sequence changes nothing'(store) {
    const lease = await store.acquire('s');
    await ensureConflict(() => store.append(lease, batch(1, 1)), 'a gap before the first entry');
    await store.append(lease, batch(0, 2));
    for (const expectedSeq of [0, 1, 3]) {
      const stale = batch(expectedSeq, 3, { status: 'running' });
      await ensureConflict(() => store.append(lease, stale), `appending at ${expectedSeq} after entry 2`);
    }
    ensureEqual(await store.read('s'), batch(0, 2).entries, 'the journal');
    ensureEqual((await store.info('s'))?.status, 'idle', 'the status');
    await store.append(lease, batch(2, 1));
  },

  async 'of several appends at one sequence, one wins'(store) {
    const lease = await store.acquire('s');
    await ensureOneWins(
      [1, 2, 3, 4].map((count) => store.append(lease, batch(0, count))),
      'appends',
    );
    ensureEqual((await store.read('s')).length, (await store.info('s'))?.seq, 'the number of entries');
  },

  async 'lists are ordered by id, and can be filtered and paged'(store) {
    for (const id of ['b', 'a_1', 'ab1', 'a%', 'A', 'a/2', 'a/10']) await appendAlone(store, id);
    await appendAlone(store, 'a/3', batch(0, 1, { status: 'running' }));
    await ensureIds(store.list(), ['A', 'a%', 'a/10', 'a/2', 'a/3', 'a_1', 'ab1', 'b'], 'the list');
    await ensureIds(store.list({ prefix: 'a_' }), ['a_1'], 'the ids that begin with a_');
    await ensureIds(store.list({ prefix: 'a%' }), ['a%'], 'the ids that begin with a%');
    await ensureIds(store.list({ prefix: 'A' }), ['A'], 'the ids that begin with A');
    await ensureIds(store.list({ status: 'running', limit: 1 }), ['a/3'], 'the running sessions');
    await ensureIds(store.list({ prefix: 'a/', after: 'a/10', limit: 1 }), ['a/2'], 'a page');
    await ensureIds(store.list({ prefix: 'a/', after: 'A', status: 'idle' }), ['a/10', 'a/2'], 'a filtered page');
  },

  async 'pending lists the sessions with an approval or a write'(store) {
    await appendAlone(store, 'a');
    await appendAlone(store, 'b', batch(0, 1, { status: 'suspended', approvals: [APPROVAL] }));
    await appendAlone(store, 'c1', batch(0, 1, { writes: [CALL] }));
    await appendAlone(store, 'c2', batch(0, 1, { status: 'running', startedWrites: [CALL] }));
    await ensureIds(store.pending(), ['b', 'c1', 'c2'], 'the pending sessions');
    await ensureIds(store.pending({ limit: 1 }), ['b'], 'the first of them');
    await ensureIds(store.pending({ prefix: 'c', after: 'c1' }), ['c2'], 'a page of them');
    await ensureIds(store.pending({ status: 'idle' }), ['c1'], 'the idle ones');
    await appendAlone(store, 'b', batch(1, 1));
    await ensureIds(store.pending(), ['c1', 'c2'], 'the pending sessions after an answer');
  },

  async 'delete erases one session, unless it is held'(store) {
    await appendAlone(store, 's', batch(0, 3, { writes: [CALL] }));
    await appendAlone(store, 's2');
    const lease = await store.acquire('s');
    await ensureConflict(() => store.delete('s'), 'deleting a held session');
    await lease.release();
    await store.delete('s');
    await store.delete('s');
    ensureEqual([await store.info('s'), await store.read('s'), await store.pending()], [null, [], []], 'what is left');
    await ensureIds(store.list(), ['s2'], 'the list');
    await appendAlone(store, 's');
    ensureEqual(await store.read('s'), batch(0, 1).entries, 'a new journal under the old id');
  },

  async 'a living owner is never called dead'(store) {
    const lease = await store.acquire('s');
    ensure(typeof lease.owner === 'string' && lease.owner, 'a lease should name its owner');
    ensure(!(await store.isDead?.(lease.owner)), 'the holder should not be dead');
    await lease.release();
    ensure(!(await store.isDead?.(lease.owner)), 'a release should be no proof of death');
    ensure(!(await store.isDead?.('somebody else')), 'an unknown owner should not be called dead');
  },
};

/** What every `SessionStore` must do. `create` gives each case an empty store; closing it is left to the caller. */
export function sessionStoreContract(create: () => Awaitable<SessionStore>): ContractCase[] {
  return Object.entries(CHECKS).map(([name, check]) => ({ name, run: async () => check(await create()) }));
}
