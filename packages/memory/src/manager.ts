import { checkOptionNames, errorMessage, type Logger, silentLogger } from '@reins/core';
import { draftRecord, type MemoryInput, normalizeKey } from './draft.ts';
import { inMemoryMemoryStore } from './in-memory-store.ts';
import { MEMORY_SCOPES, type MemoryQuery, type MemoryRecord, type MemoryScope, type MemoryStore } from './store.ts';
import { queryTermsOf, termsOf } from './terms.ts';

export interface MemoryManagerOptions {
  /** Default: a store in memory. */
  project?: MemoryStore;
  /** Without it, the project's store keeps the user's records too. */
  user?: MemoryStore;
  logger?: Logger;
}

interface ReadOptions {
  /** Given this, a store that fails is reported to it and passed over. Otherwise the read rejects. */
  onFault?(message: string): void;
}

/** Any number of agents can share one. It never closes its stores. */
export interface MemoryManager {
  /** Replaces any record with the same scope and key. A guard's refusal is a `ReinsError`, `invalid_memory`. */
  save(input: MemoryInput): Promise<MemoryRecord>;
  /** Newest first. */
  list(query?: MemoryQuery & ReadOptions): Promise<MemoryRecord[]>;
  /** Best first; 10 by default. */
  search(text: string, options?: { limit?: number } & ReadOptions): Promise<MemoryRecord[]>;
  get(key: string, scope: MemoryScope): Promise<MemoryRecord | undefined>;
  /** Says whether there was such a record. */
  delete(key: string, scope: MemoryScope): Promise<boolean>;
  /** Erases a scope's records, or all, and says how many. */
  clear(scope?: MemoryScope): Promise<number>;
}

const newestFirst = (a: MemoryRecord, b: MemoryRecord) => b.updatedAt - a.updatedAt;

const slotOf = ({ scope, keyNormalized }: MemoryRecord) => `${scope} ${keyNormalized}`;

/** The two stores may be one file. */
function distinct(records: MemoryRecord[]): MemoryRecord[] {
  const seen = new Set<string>();
  return records.filter((record) => !seen.has(slotOf(record)) && seen.add(slotOf(record)));
}

export function createMemoryManager(options: MemoryManagerOptions = {}): MemoryManager {
  checkOptionNames('createMemoryManager', options, ['project', 'user', 'logger']);
  const { project = inMemoryMemoryStore(), user, logger = silentLogger } = options;
  const storesFor = (scope?: MemoryScope) => (user && scope !== 'project' ? [project, user] : [project]);
  let lastSave = 0;

  function readEach(
    scope: MemoryScope | undefined,
    { onFault }: ReadOptions,
    read: (store: MemoryStore) => Promise<MemoryRecord[]>,
  ) {
    const readOne = async (store: MemoryStore) => {
      try {
        // The user's file is also the project's for an agent that once worked in the home folder.
        return (await read(store)).filter((record) => store === project || record.scope === 'user');
      } catch (error) {
        if (!onFault) throw error;
        onFault(errorMessage(error));
        return [];
      }
    };
    return Promise.all(storesFor(scope).map(readOne));
  }

  async function erase(scope: MemoryScope, keys: string[]): Promise<number> {
    const counts = await Promise.all(storesFor(scope).map((store) => store.delete(scope, keys)));
    return Math.max(...counts);
  }

  /** The project's store may hold an older value, from a time when there was no user store. */
  async function dropStandIn({ keyNormalized: key, id }: MemoryRecord): Promise<void> {
    const standIn = await project.get('user', key);
    if (standIn && standIn.id !== id) await project.delete('user', [key]);
  }

  const manager: MemoryManager = {
    async save(input) {
      // Saves within one millisecond still get an order.
      lastSave = Math.max(Date.now(), lastSave + 1);
      const record = draftRecord(input, lastSave);
      if (record.scope === 'user' && !user)
        logger.info("There is no user memory store, so the project's keeps this record.");
      const store = record.scope === 'user' ? (user ?? project) : project;
      const saved = await store.upsert(record, termsOf(record.content));
      if (store !== project) await dropStandIn(saved).catch((error) => logger.warn(errorMessage(error)));
      return saved;
    },

    async list({ scope, types, limit, onFault } = {}) {
      const lists = await readEach(scope, { onFault }, (store) =>
        store.list({ scope: store === project ? scope : 'user', types, limit }),
      );
      return distinct(lists.flat().sort(newestFirst)).slice(0, limit);
    },

    async search(text, { limit = 10, onFault } = {}) {
      const terms = queryTermsOf(text);
      if (!terms.length) return [];
      const rankings = await readEach(undefined, { onFault }, (store) => store.search(terms, limit));
      // Scores from two stores cannot be compared, so their hits take turns.
      const placed = rankings.flatMap((hits) => hits.map((record, place) => ({ record, place })));
      return distinct(placed.sort((a, b) => a.place - b.place).map(({ record }) => record)).slice(0, limit);
    },

    async get(key, scope) {
      const found = await Promise.all(storesFor(scope).map((store) => store.get(scope, normalizeKey(key))));
      return found.filter((record) => record !== undefined).sort(newestFirst)[0];
    },

    delete: async (key, scope) => (await erase(scope, [normalizeKey(key)])) > 0,

    async clear(only) {
      let erased = 0;
      for (const scope of only ? [only] : MEMORY_SCOPES) {
        const keys = (await manager.list({ scope })).map((record) => record.keyNormalized);
        await erase(scope, keys);
        erased += keys.length;
      }
      return erased;
    },
  };
  return manager;
}
