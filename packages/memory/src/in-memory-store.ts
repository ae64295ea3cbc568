import { KEYWORD_WEIGHT, rarity } from './ranking.ts';
import type { MemoryRecord, MemoryScope, MemoryStore } from './store.ts';

interface Entry {
  record: MemoryRecord;
  weights: Map<string, number>;
}

const SATURATION = 1.2;

const slot = (scope: MemoryScope, key: string) => `${scope} ${key}`;
const newestFirst = (a: Entry, b: Entry) => b.record.updatedAt - a.record.updatedAt;
const copyOf = ({ record }: Entry) => structuredClone(record);

/** A store that lasts as long as the process. A search reads every record, so it suits a few thousand. */
export function inMemoryMemoryStore(): MemoryStore {
  const entries = new Map<string, Entry>();
  return {
    async upsert(record, contentTerms) {
      const { id, createdAt } = entries.get(slot(record.scope, record.keyNormalized))?.record ?? record;
      const weights = new Map(record.keywords.map((term) => [term, KEYWORD_WEIGHT]));
      for (const term of contentTerms) weights.set(term, (weights.get(term) ?? 0) + 1);
      const entry = { record: structuredClone({ ...record, id, createdAt }), weights };
      entries.set(slot(record.scope, record.keyNormalized), entry);
      return copyOf(entry);
    },

    async get(scope, key) {
      const entry = entries.get(slot(scope, key));
      return entry && copyOf(entry);
    },

    async list({ scope, types, limit } = {}) {
      return [...entries.values()]
        .filter(({ record }) => (!scope || record.scope === scope) && (!types || types.includes(record.type)))
        .sort(newestFirst)
        .slice(0, limit)
        .map(copyOf);
    },

    async search(terms, limit) {
      const all = [...entries.values()];
      const scores = new Map<Entry, number>();
      for (const term of terms) {
        const holders = all.filter(({ weights }) => weights.has(term));
        for (const entry of holders) {
          const weight = entry.weights.get(term) ?? 0;
          const score = (rarity(holders.length, all.length) * weight) / (weight + SATURATION);
          scores.set(entry, (scores.get(entry) ?? 0) + score);
        }
      }
      return [...scores]
        .sort(([a, scoreOfA], [b, scoreOfB]) => scoreOfB - scoreOfA || newestFirst(a, b))
        .slice(0, limit)
        .map(([entry]) => copyOf(entry));
    },

    async delete(scope, keys) {
      return keys.filter((key) => entries.delete(slot(scope, key))).length;
    },
  };
}
