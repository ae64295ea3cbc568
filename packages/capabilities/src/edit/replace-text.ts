import { isUtf8 } from 'node:buffer';
import { ToolError } from '@reins/core';
import { LARGEST_EDITED_BYTES } from '../limits.ts';
import { findText, type Matches, type Span } from './find-text.ts';

const BOM = Buffer.from('\uFEFF');
const MOST_LINES_LISTED = 20;

export interface Edit {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** The file with the edit made and every other byte as it was; `undefined` when the old text is not there. */
export function replaceText(file: Buffer, edit: Edit): { bytes: Buffer; summary: string } | undefined {
  const bom = file.subarray(0, file.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
  // Latin-1 maps bytes to characters one to one, so a file that is not UTF-8 comes back unharmed.
  const encoding = isUtf8(file) ? 'utf8' : 'latin1';
  const text = file.toString(encoding, bom.length);
  const [oldText, newText] = [edit.old_text, edit.new_text].map((given) =>
    Buffer.from(bom.length ? given.replace(/^\uFEFF(?!$)/, '') : given).toString(encoding),
  ) as [string, string];

  const matches = findText(text, oldText, encoding === 'utf8');
  if (!matches) return undefined;
  const { spans, ignored } = matches;
  if (spans.length > 1 && !edit.replace_all) {
    throw new ToolError(
      `old_text matches ${spans.length} places, at ${listLines(text, spans)}. Add surrounding text to pick one, or set replace_all.`,
    );
  }

  const replaced: Span[] = [];
  let [result, position] = ['', 0];
  for (const span of spans) {
    if (span.start < position) continue;
    result += text.slice(position, span.start) + fitted(newText, oldText, text, span, ignored);
    if (result.length > 2 * LARGEST_EDITED_BYTES) throw new ToolError('The edit would make the file too large.');
    position = span.end;
    replaced.push(span);
  }
  const places = replaced.length > 1 ? `${replaced.length} places, at ` : '';
  const leniency = ignored === 'nothing' || ignored === 'line ends' ? '' : ` (matched by ignoring ${ignored})`;
  return {
    bytes: Buffer.concat([bom, Buffer.from(result + text.slice(position), encoding)]),
    summary: `${places}${listLines(text, replaced)}${leniency}`,
  };
}

/** The new text with the line ends and the indentation of the place where it goes. */
function fitted(newText: string, oldText: string, text: string, span: Span, ignored: Matches['ignored']): string {
  if (ignored === 'nothing') return newText;
  const isByLines = ignored.startsWith('indentation');
  const indented = isByLines ? reindented(newText, oldText, text.slice(span.start, span.end)) : newText;
  if (!indented.includes('\n')) return indented;
  const next = text.indexOf('\n', span.start);
  const usesCrlf = text[(next < 0 ? text.lastIndexOf('\n') : next) - 1] === '\r';
  if (usesCrlf) return indented.replace(/\r?\n/g, '\r\n');
  return oldText.includes('\r\n') ? indented.replaceAll('\r\n', '\n') : indented;
}

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? '';

/** A model that got the old text's indentation wrong has made the same mistake in the new, unless the two differ. */
function reindented(newText: string, oldText: string, found: string): string {
  const firstIndent = (text: string) => indentOf(text.split('\n').find((line) => line.trim()) ?? '');
  if (firstIndent(newText) !== firstIndent(oldText)) return newText;
  const foundLines = found.split('\n');
  const corrections = oldText
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [{ given: indentOf(line), real: indentOf(foundLines[index] ?? '') }] : []))
    .sort((left, right) => right.given.length - left.given.length);
  const correct = (line: string) => {
    const correction = line.trim() && corrections.find(({ given }) => line.startsWith(given));
    return correction ? correction.real + line.slice(correction.given.length) : line;
  };
  return newText.split('\n').map(correct).join('\n');
}

function listLines(text: string, spans: Span[]): string {
  let [line, position] = [1, 0];
  const numbers = spans.slice(0, MOST_LINES_LISTED).map(({ start }) => {
    for (; position < start; position++) if (text[position] === '\n') line++;
    return line;
  });
  return `${spans.length > 1 ? 'lines' : 'line'} ${numbers.join(', ')}${spans.length > numbers.length ? ', …' : ''}`;
}
