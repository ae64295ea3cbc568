import { headOf } from '@reins/core';

const MOST_LINES_SHOWN = 20;
const COMPARED_CHARACTERS = 200;
const LEAST_LIKENESS = 0.3;

function pairsOf(line: string): Set<string> {
  const text = line.trim().slice(0, COMPARED_CHARACTERS);
  return new Set(Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2)));
}

/** The numbered lines most like `wanted`: those around the line that shares the most letter pairs with its longest. */
export function nearestText(text: string, wanted: string): string | undefined {
  const wantedLines = wanted.split('\n');
  const longest = wantedLines.reduce((best, line) => (line.trim().length > best.trim().length ? line : best));
  const target = pairsOf(longest);
  const lines = text.split(/\r?\n/);
  let best = { index: -1, likeness: LEAST_LIKENESS };
  for (const [index, line] of lines.entries()) {
    const pairs = pairsOf(line);
    let shared = 0;
    for (const pair of pairs) if (target.has(pair)) shared++;
    const likeness = (2 * shared) / (pairs.size + target.size);
    if (likeness > best.likeness) best = { index, likeness };
  }
  if (best.index < 0) return undefined;
  const first = Math.max(0, best.index - Math.min(wantedLines.indexOf(longest), MOST_LINES_SHOWN / 2) - 1);
  return lines
    .slice(first, first + Math.min(wantedLines.length + 2, MOST_LINES_SHOWN))
    .map((line, index) => `${first + index + 1}\t${headOf(line, 2 * COMPARED_CHARACTERS)}`)
    .join('\n');
}
