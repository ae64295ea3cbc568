// Times recall from a SQLite memory store, at 10,000 and 100,000 records.
//   node --conditions=reins-source bench/recall.mjs [SIZE...]
// The records are synthetic: words drawn by Zipf's law, a tenth of the records in Chinese, from a fixed seed.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryManager, sqliteMemoryStore } from '@reins/memory';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const VOCABULARY = 50_000;
const QUERIES_PER_KIND = 200;

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

const zipf = (size) => Math.floor(size ** random());
const repeat = (count, make) => Array.from({ length: count }, make);
const word = (rank) => `w${rank}`;
const english = (length, size = VOCABULARY) => repeat(length, () => word(zipf(size))).join(' ');
const chinese = (length) => repeat(length, () => String.fromCodePoint(0x4e00 + zipf(3000))).join('');

/** Each kind makes a query. One that is written from a record also says which, so that the hits can be checked. */
const KINDS = {
  'four words of a record': (records) => {
    const { key, value } = records[1 + 10 * Math.floor((random() * records.length) / 10)];
    return { key, text: value.split(' ').slice(0, 4).join(' ') };
  },
  'twelve words': () => ({ text: english(12) }),
  'twelve of the 50 commonest words': () => ({ text: english(12, 50) }),
  'eight characters of a Chinese record': (records) => {
    const { key, value } = records[10 * Math.floor((random() * records.length) / 10)];
    return { key, text: value.slice(0, 8) };
  },
  'a paste of 5,000 words': () => ({ text: english(5000) }),
};

async function measure(manager, records, makeQuery) {
  const times = [];
  const found = [];
  for (const { key, text } of repeat(QUERIES_PER_KIND, () => makeQuery(records))) {
    const start = performance.now();
    const hits = await manager.search(text, { limit: 5 });
    times.push(performance.now() - start);
    if (key) found.push(hits.some((hit) => hit.keyNormalized === key));
  }
  times.sort((a, b) => a - b);
  const at = (share) => Number(times[Math.floor(times.length * share)].toFixed(2));
  const inTopFive = found.length ? `${found.filter(Boolean).length}/${found.length}` : '';
  return { 'median ms': at(0.5), 'p95 ms': at(0.95), 'record in top 5': inTopFive };
}

const rows = [];
for (const size of SIZES) {
  const folder = mkdtempSync(join(tmpdir(), 'reins-recall-'));
  const project = sqliteMemoryStore(join(folder, 'memory.db'));
  try {
    const manager = createMemoryManager({ project });
    const records = repeat(size, (_, index) => ({
      key: `note_${index}`,
      value: index % 10 ? english(20) : chinese(30),
    }));
    for (const record of records) await manager.save(record);
    for (const [query, makeQuery] of Object.entries(KINDS)) {
      rows.push({ records: size, query, ...(await measure(manager, records, makeQuery)) });
    }
  } finally {
    await project.close();
    rmSync(folder, { recursive: true });
  }
}
console.table(rows);
