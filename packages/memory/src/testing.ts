import type { Awaitable } from '@reins/core';
import { type ContractCase, ensureEqual } from '@reins/core/testing';
import type { MemoryRecord, MemoryStore } from './store.ts';

function sample(key: string, fields: Partial<MemoryRecord> = {}): MemoryRecord {
  return {
    id: crypto.randomUUID(),
    scope: 'project',
    type: 'note',
    keyNormalized: key,
    title: key,
    content: `About ${key}.`,
    tags: [],
    keywords: [],
    createdAt: 1_800_000_000_000,
    updatedAt: 1_800_000_000_000,
    ...fields,
  };
}

const keysOf = (records: MemoryRecord[]) => records.map((record) => record.keyNormalized);

const CHECKS: Record<string, (store: MemoryStore) => Promise<void>> = {
  async 'starts empty'(store) {
    ensureEqual(await store.list(), [], 'the list');
    ensureEqual(await store.get('project', 'absent'), undefined, 'an absent record');
    ensureEqual(await store.search(['absent'], 5), [], 'the hits');
    ensureEqual(await store.delete('project', ['absent']), 0, 'the number erased');
  },

  async 'gives a record back as it was saved'(store) {
    const content = 'It\'s "quoted"; 100% \\ 数据库 🙂\r\nsecond line';
    const record = sample('部署_notes', { content, tags: ['a,b', '{c}'], keywords: ['部署'], type: 'decision' });
    ensureEqual(await store.upsert(record, ['line']), record, 'what upsert returns');
    ensureEqual(await store.get('project', '部署_notes'), record, 'the record');
  },

  async 'replaces by scope and key, keeping the id and the time of creation'(store) {
    const first = await store.upsert(sample('editor', { keywords: ['old'] }), ['vim']);
    const second = sample('editor', { content: 'Helix', createdAt: 1_900_000_000_000, updatedAt: 1_900_000_000_000 });
    const expected = { ...second, id: first.id, createdAt: first.createdAt };
    ensureEqual(await store.upsert(second, ['helix']), expected, 'what upsert returns');
    ensureEqual(await store.list(), [expected], 'the list');
    ensureEqual(await store.search(['vim', 'old'], 5), [], 'the hits for the replaced terms');
    ensureEqual(await store.search(['helix'], 5), [expected], 'the hits for the new term');
  },

  async 'keeps one record when saves of one key race'(store) {
    await Promise.all(['a', 'b', 'c', 'd'].map((content) => store.upsert(sample('raced', { content }), ['race'])));
    ensureEqual(keysOf(await store.list()), ['raced'], 'the list');
    ensureEqual(keysOf(await store.search(['race'], 5)), ['raced'], 'the hits');
  },

  async 'keeps scopes apart'(store) {
    const ofUser = await store.upsert(sample('style', { scope: 'user' }), []);
    await store.upsert(sample('style'), []);
    ensureEqual(await store.delete('project', ['style']), 1, 'the number erased');
    ensureEqual(await store.get('project', 'style'), undefined, "the project's record");
    ensureEqual(await store.get('user', 'style'), ofUser, "the user's record");
  },

  async 'lists newest first, by scope and type, up to a limit'(store) {
    await store.upsert(sample('middle', { updatedAt: 2, type: 'decision' }), []);
    await store.upsert(sample('new', { updatedAt: 3, scope: 'user' }), []);
    await store.upsert(sample('old', { updatedAt: 1, type: 'workflow' }), []);
    ensureEqual(keysOf(await store.list()), ['new', 'middle', 'old'], 'the list');
    ensureEqual(keysOf(await store.list({ limit: 2 })), ['new', 'middle'], 'the first two');
    ensureEqual(keysOf(await store.list({ scope: 'project', limit: 1 })), ['middle'], "the project's newest");
    ensureEqual(keysOf(await store.list({ types: ['workflow', 'note'] })), ['new', 'old'], 'workflows and notes');
  },

  async 'ranks more terms above fewer, and keywords above content'(store) {
    for (const key of ['a', 'b', 'c', 'd', 'e']) await store.upsert(sample(key, { keywords: [key] }), ['pad', 'pad']);
    await store.upsert(sample('titled', { keywords: ['backup'] }), ['pad', 'pad']);
    await store.upsert(sample('both', { keywords: ['x'] }), ['deploy', 'friday']);
    await store.upsert(sample('one', { keywords: ['y'] }), ['deploy', 'backup']);
    ensureEqual(keysOf(await store.search(['deploy', 'friday', 'absent'], 5)), ['both', 'one'], 'the hits');
    ensureEqual(keysOf(await store.search(['backup'], 5)), ['titled', 'one'], 'the hits');
    ensureEqual(keysOf(await store.search(['backup'], 1)), ['titled'], 'the best hit');
  },

  async 'compares terms exactly, in any script'(store) {
    const terms = ['数据', '猫', 'हिन्दी', 'not', 'running', '4711'];
    await store.upsert(sample('mixed'), terms);
    for (const term of terms) ensureEqual(keysOf(await store.search([term], 5)), ['mixed'], `the hits for ${term}`);
    ensureEqual(await store.search(['数', 'run', '471'], 5), [], 'the hits for parts of terms');
    ensureEqual(await store.search([], 5), [], 'the hits for no terms');
  },

  async 'erases records from the list and from search'(store) {
    for (const key of ['a', 'b', 'kept']) await store.upsert(sample(key), ['shared']);
    ensureEqual(await store.delete('project', []), 0, 'the number erased for no keys');
    ensureEqual(await store.delete('project', ['a', 'b', 'absent']), 2, 'the number erased');
    ensureEqual(keysOf(await store.list()), ['kept'], 'the list');
    ensureEqual(keysOf(await store.search(['shared'], 5)), ['kept'], 'the hits');
  },

  async 'shares no object with its callers'(store) {
    const record = sample('tagged', { tags: ['one'] });
    await store.upsert(record, []);
    record.tags.push('two');
    (await store.get('project', 'tagged'))?.tags.push('three');
    ensureEqual((await store.get('project', 'tagged'))?.tags, ['one'], 'the tags');
  },
};

/** The cases that a `MemoryStore` must pass. `open` gives an empty store for each; closing it is up to the caller. */
export function memoryStoreContract(open: () => Awaitable<MemoryStore>): ContractCase[] {
  return Object.entries(CHECKS).map(([name, check]) => ({ name, run: async () => check(await open()) }));
}
