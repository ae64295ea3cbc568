import { isRecord, type ToolSpec } from '@reins/core';
import MiniSearch from 'minisearch';

const BOOST = { name: 2, summary: 3, description: 0.5, parameters: 0.5 };
const MOST_QUERY_TERMS = 32;
const LONGEST_INDEXED = 2000;
const INDEXES_KEPT = 4;
const FILLERS = new Set(['a', 'an', 'the', 'of', 'for', 'to', 'in', 'on', 'and', 'or', 'is', 'my', 'me']);
const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** `getOrder`, `get_order` and "get order" are the same two words. */
function wordsOf(text: string): string[] {
  const runs = text
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return (runs ?? []).flatMap((run) => {
    if (!WITHOUT_SPACES.test(run)) return run;
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

/** An English plural and its singular give the same term. */
function termOf(word: string): string | null {
  const term = word.toLowerCase();
  return FILLERS.has(term) ? null : term.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|sh|ch|x)es$|(?<=.[^s])s$/, '');
}

function buildIndex(tools: readonly ToolSpec[]): MiniSearch {
  const index = new MiniSearch({ fields: Object.keys(BOOST), tokenize: wordsOf, processTerm: termOf });
  for (const [id, { name, description, parameters }] of tools.entries()) {
    const text = description.slice(0, LONGEST_INDEXED);
    const [summary] = text.trim().split(/\n|\.\s/, 1);
    const names = isRecord(parameters.properties) ? Object.keys(parameters.properties) : [];
    index.add({ id, name, summary, description: text, parameters: names.join(' ') });
  }
  return index;
}

/** Returns a search, best first. Agents that have the same tools share one index, which the first search builds. */
export function toolFinder(): (tools: readonly ToolSpec[], query: string) => ToolSpec[] {
  const byFirstTool = new WeakMap<ToolSpec, { tools: readonly ToolSpec[]; index: MiniSearch }[]>();

  function indexOf(tools: readonly ToolSpec[], first: ToolSpec): MiniSearch {
    const known = byFirstTool.get(first) ?? [];
    const same = known.find(
      ({ tools: own }) => own.length === tools.length && own.every((tool, at) => tool === tools[at]),
    );
    if (same) return same.index;
    const index = buildIndex(tools);
    byFirstTool.set(first, [{ tools, index }, ...known].slice(0, INDEXES_KEPT));
    return index;
  }

  return (tools, query) => {
    if (!tools[0]) return [];
    const hits = indexOf(tools, tools[0]).search(query, {
      tokenize: (text) => wordsOf(text).slice(0, MOST_QUERY_TERMS),
      boost: BOOST,
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 4 && 1,
    });
    return hits.map(({ id }) => tools[id] as ToolSpec);
  };
}
