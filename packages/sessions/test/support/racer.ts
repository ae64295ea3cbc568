// Opens a store at the word, then fights others for one session until it has added 25 entries.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sqliteSessionStore } from '@reins/sessions';

sqliteSessionStore(':memory:').close();
console.log('ready');
await once(process.stdin, 'data');
const store = sqliteSessionStore(process.argv[2]);
const index = { status: 'idle', snapshotSeq: 0, approvals: [], writes: [], startedWrites: [] };
for (let added = 0; added < 25; await sleep(1)) {
  const lease = await store.acquire('s').catch((error) => {
    if (error.code !== 'session_conflict') throw error;
  });
  if (!lease) continue;
  const expectedSeq = (await store.info('s'))?.seq ?? 0;
  const entries = [{ v: 1, seq: expectedSeq + 1, time: Date.now(), type: 'note' }];
  await store.append(lease, { expectedSeq, entries, index, durable: false });
  await lease.release();
  added += 1;
}
store.close();
