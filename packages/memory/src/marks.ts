import { ReinsError } from '@reins/core';
import { draftRecord } from './draft.ts';
import type { MemoryRecord, MemoryStore } from './store.ts';

// A record's mark is stored as tags, which every store already keeps. No other tag can hold a colon.
const PREFIX = 'untrusted:';
/** As long as a tool's name can be, so that a store which cuts or folds tags is found out. */
const PROBE_NAME = 'Probe_'.padEnd(64, 'x');

const isMark = (tag: string) => tag.startsWith(PREFIX);

function toStored({ untrusted = [], ...record }: MemoryRecord): MemoryRecord {
  return { ...record, tags: [...record.tags, ...untrusted.map((name) => PREFIX + name)] };
}

function fromStored(record: MemoryRecord): MemoryRecord {
  const untrusted = record.tags?.filter(isMark).map((tag) => tag.slice(PREFIX.length));
  return untrusted?.length ? { ...record, tags: record.tags.filter((tag) => !isMark(tag)), untrusted } : record;
}

/** The untrusted tools whose text these records may hold. */
export function untrustedIn(records: readonly MemoryRecord[]): string[] {
  return [...new Set(records.flatMap((record) => record.untrusted ?? []))];
}

/** The same store, for records that have `untrusted`. It refuses to save one where the mark would be lost. */
export function withMarks(store: MemoryStore): MemoryStore {
  let keepsMarks = false;
  return {
    async upsert(record, contentTerms) {
      if (record.untrusted && !keepsMarks) {
        keepsMarks = await probe(store, record.scope);
        if (!keepsMarks) {
          const message = `This may hold outside text, and cannot be marked as such: the memory store does not give back a record's tags.`;
          throw new ReinsError('invalid_memory', message);
        }
      }
      return fromStored(await store.upsert(toStored(record), contentTerms));
    },
    async get(scope, key) {
      const record = await store.get(scope, key);
      return record && fromStored(record);
    },
    list: async (query) => (await store.list(query)).map(fromStored),
    search: async (terms, limit) => (await store.search(terms, limit)).map(fromStored),
    delete: (scope, keys) => store.delete(scope, keys),
  };
}

/** Tries a harmless record, so that outside text is never in the store without its mark, even for a moment. */
async function probe(store: MemoryStore, scope: MemoryRecord['scope']): Promise<boolean> {
  const term = `probe${crypto.randomUUID().slice(0, 8)}`;
  const record = draftRecord({ key: term, value: 'A check of the store.', scope, untrusted: [PROBE_NAME] }, Date.now());
  await store.upsert(toStored(record), [term]);
  try {
    const reads = await Promise.all([store.list({ scope, limit: 10 }), store.search([term], 1)]);
    // An index may lag, so a list or a search counts only if it has the record already.
    const copies = reads.flat().filter(({ keyNormalized }) => keyNormalized === record.keyNormalized);
    return [await store.get(scope, record.keyNormalized), ...copies].every(
      (copy) => copy && fromStored(copy).untrusted?.includes(PROBE_NAME),
    );
  } finally {
    await store.delete(scope, [record.keyNormalized]);
  }
}
