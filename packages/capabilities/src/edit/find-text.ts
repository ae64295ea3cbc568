import { ToolError } from '@reins/core';

export interface Span {
  start: number;
  end: number;
}

export interface Matches {
  /** In order. They may overlap. */
  spans: Span[];
  ignored: 'nothing' | 'line ends' | 'indentation' | 'typography' | 'indentation and typography';
}

const MOST_MATCHES = 100_000;
const CRLF = /\r\n/g;
const FOLDABLE = /\r\n|\P{M}\p{M}+|[^\0-~]/gu;

const foldPiece = (piece: string) =>
  piece
    .normalize('NFKC')
    .replace('\r\n', '\n')
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-');

/** Where `wanted` stands in `text`, by the strictest comparison that finds it at all. */
export function findText(text: string, wanted: string, isUnicode: boolean): Matches | undefined {
  // In bytes of another encoding, what looks like a Unicode space may be half of a character.
  const trim = (line: string) => (isUnicode ? line.trim() : line.replace(/[^\0-~]/g, spellByte).trim());
  const isLoose = wanted.trim() !== '';
  const comparisons: [Matches['ignored'], false | (() => Span[])][] = [
    ['nothing', wanted.includes('\r') && (() => spansOf(text, wanted))],
    ['line ends', () => findFolded(text, wanted, CRLF, () => '\n')],
    ['indentation', isLoose && (() => findLines(text, wanted, trim))],
    ['typography', isLoose && isUnicode && (() => findFolded(text, wanted, FOLDABLE, foldPiece))],
    [
      'indentation and typography',
      isLoose && isUnicode && (() => findLines(text, wanted, (line) => line.replace(FOLDABLE, foldPiece).trim())),
    ],
  ];
  for (const [ignored, find] of comparisons) {
    const spans = find ? find() : [];
    if (spans.length) return { spans, ignored };
  }
  return undefined;
}

const spellByte = (byte: string) => `\0${byte.charCodeAt(0)};`;

function spansOf(text: string, wanted: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    if (spans.length === MOST_MATCHES) throw new ToolError(`old_text matches more than ${MOST_MATCHES} places.`);
    spans.push({ start, end: start + wanted.length });
  }
  return spans;
}

/** Compares with `pieces` folded on both sides, and maps the matches back. None begins or ends inside a piece. */
function findFolded(text: string, wanted: string, pieces: RegExp, fold: (piece: string) => string): Span[] {
  const changes: (Span & { shift: number })[] = [];
  let shift = 0;
  const folded = text.replace(pieces, (piece, at: number) => {
    const result = fold(piece);
    const start = at - shift;
    shift += piece.length - result.length;
    if (result !== piece) changes.push({ start, end: start + result.length, shift });
    return result;
  });
  const toSource = () => {
    let next = 0;
    return (index: number) => {
      while ((changes[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
      return (changes[next]?.start ?? index) < index ? -1 : index + (changes[next - 1]?.shift ?? 0);
    };
  };
  const [startOf, endOf] = [toSource(), toSource()];
  return spansOf(folded, wanted.replace(pieces, fold))
    .map(({ start, end }) => ({ start: startOf(start), end: endOf(end) }))
    .filter(({ start, end }) => start >= 0 && end >= 0);
}

/** Compares whole lines by their keys. A match takes its last line end only if `wanted` has one. */
function findLines(text: string, wanted: string, keyOf: (line: string) => string): Span[] {
  const takesLineEnd = wanted.endsWith('\n');
  const wantedKeys = (takesLineEnd ? wanted.slice(0, -1) : wanted).split('\n').map(keyOf);
  const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
  let [keys, offset] = ['\n', 0];
  for (const line of text.split('\n')) {
    const lineEnd = offset + line.length;
    starts.set(keys.length - 1, offset);
    keys += `${keyOf(line)}\n`;
    ends.set(keys.length, takesLineEnd ? Math.min(lineEnd + 1, text.length) : lineEnd - Number(line.endsWith('\r')));
    offset = lineEnd + 1;
  }
  return spansOf(keys, `\n${wantedKeys.join('\n')}\n`).map(({ start, end }) => ({
    start: starts.get(start) as number,
    end: ends.get(end) as number,
  }));
}
