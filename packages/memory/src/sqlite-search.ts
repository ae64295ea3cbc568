import type { Database } from 'better-sqlite3';
import { KEYWORD_WEIGHT, rarity } from './ranking.ts';

/** FTS5's `bm25()` reads every row that holds a term. A search lets it read about this many. */
const RANKED_ROWS = 400;
const MOST_COMMON_TERMS = 3;
/** Beyond this many holders, even finding those that have the term as a keyword takes too long. */
const MOST_SCANNED_ROWS = 5000;
/** A keyword's worth against one mention in the content, after BM25's saturation. */
const KEYWORD_BONUS = 1.7;

interface Probe {
  phrase: string;
  /** Exact up to `RANKED_ROWS`, and an estimate beyond. */
  holders: number;
}

/**
 * Returns a search for row ids, best first, whose cost hardly grows with the index. The rarest terms are ranked by
 * BM25. A term too common for that adds its rarity to the rows that hold it, and nominates only the newest of them.
 */
export function prepareSearch(database: Database): (terms: readonly string[], limit: number) => number[] {
  const matching = 'FROM memory_terms WHERE memory_terms MATCH ?';
  const span = database.prepare<[], { first: number; last: number }>(
    'SELECT (SELECT min(row) FROM memories) AS first, (SELECT max(row) FROM memories) AS last',
  );
  const sample = database.prepare<[string], { count: number; reach: number }>(
    `SELECT count(*) AS count, max(rowid) AS reach FROM (SELECT rowid ${matching} LIMIT ${RANKED_ROWS + 1})`,
  );
  const ranked = database
    .prepare<[string], [number, number]>(`SELECT rowid, -bm25(memory_terms, ${KEYWORD_WEIGHT}, 1) ${matching}`)
    .raw();
  const every = database.prepare<[string], number>(`SELECT rowid ${matching}`).pluck();
  const newest = database
    .prepare<[string, number], number>(`SELECT rowid ${matching} ORDER BY rowid DESC LIMIT ?`)
    .pluck();

  return (terms, limit) => {
    const { first = 0, last = 0 } = span.get() ?? {};
    const total = last - first + 1;
    const probe = (term: string): Probe => {
      const phrase = `"${term.replaceAll('"', '""')}"`;
      const { count = 0, reach = 0 } = sample.get(phrase) ?? {};
      return { phrase, holders: count > RANKED_ROWS ? (count * total) / (reach - first + 1) : count };
    };
    const { rare, common } = splitByCost(terms.map(probe));

    const anyRare = rare.map(({ phrase }) => phrase).join(' OR ');
    const scores = new Map(anyRare ? ranked.all(anyRare) : []);
    const nominate = (query: string, score: number) => {
      const rows = newest.all(query, limit);
      for (const row of rows) scores.set(row, Math.max(score, scores.get(row) ?? 0));
      return rows.length;
    };
    for (const { phrase, holders } of common) {
      const worth = rarity(holders, total);
      for (const row of anyRare ? every.all(`(${anyRare}) AND ${phrase}`) : []) {
        scores.set(row, (scores.get(row) ?? 0) + worth);
      }
    }
    const [rarest] = common;
    if (rarest && rarest.holders <= MOST_SCANNED_ROWS) {
      nominate(`keywords : ${rarest.phrase}`, KEYWORD_BONUS * rarity(rarest.holders, total));
    }
    for (let size = common.length; size > 0; size--) {
      const together = common.slice(0, size);
      const score = together.reduce((sum, { holders }) => sum + rarity(holders, total), 0);
      if (nominate(together.map(({ phrase }) => phrase).join(' AND '), score) === limit) break;
    }
    return [...scores]
      .sort(([rowA, scoreA], [rowB, scoreB]) => scoreB - scoreA || rowB - rowA)
      .slice(0, limit)
      .map(([row]) => row);
  };
}

function splitByCost(probes: Probe[]): { rare: Probe[]; common: Probe[] } {
  const present = probes.filter(({ holders }) => holders > 0).sort((a, b) => a.holders - b.holders);
  let rows = 0;
  const rare = present.filter(({ holders }) => {
    rows += holders;
    return rows <= RANKED_ROWS;
  });
  return { rare, common: present.slice(rare.length, rare.length + MOST_COMMON_TERMS) };
}
