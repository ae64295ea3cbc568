import { ReinsError } from './errors.ts';
import type { JsonObject } from './json.ts';
import type { ContentPart } from './messages.ts';
import type { TextOrigin } from './ports/extension.ts';
import type { Runtime } from './runtime.ts';

export function hasFilters({ extensions }: Runtime): boolean {
  return extensions.some((extension) => extension.filterText);
}

/** Passes a text through every extension's filter. The error never quotes the filter's, which may hold the text. */
export async function filterText(runtime: Runtime, text: string, origin: TextOrigin): Promise<string> {
  let filtered = text;
  for (const extension of runtime.extensions) {
    if (!extension.filterText) continue;
    try {
      filtered = await extension.filterText(filtered, origin);
      if (typeof filtered !== 'string') throw new TypeError('filterText must return text.');
    } catch (error) {
      runtime.reportPrivateFailure(`The filter of ${extension.name}`, error);
      const code = origin.source === 'input' ? 'input_refused' : 'result_withheld';
      throw new ReinsError(code, `The ${origin.source} did not pass the filter of ${extension.name}.`);
    }
  }
  return filtered;
}

export function filterInput(runtime: Runtime, text: string): Promise<string> {
  return filterText(runtime, text, { source: 'input' });
}

/** Arguments from the host or an approver, as the model may read them. The call itself keeps the real ones. */
export function quoteArguments(runtime: Runtime, args: JsonObject): Promise<string> {
  return filterInput(runtime, JSON.stringify(args)).catch(() => '[withheld]');
}

export function filterContent(runtime: Runtime, content: ContentPart[], origin: TextOrigin): Promise<ContentPart[]> {
  return Promise.all(
    content.map(async (part) =>
      part.type === 'text' ? { ...part, text: await filterText(runtime, part.text, origin) } : part,
    ),
  );
}

const LONGEST_HELD_LINE = 65_536;

/**
 * Filters a tool's live output a whole line at a time, since what must not pass may be split over two pieces.
 * A line that is too long, unfinished or refused is dropped: the result has the text.
 */
export function filteredLines(runtime: Runtime, name: string, show: (text: string) => void): (text: string) => void {
  let unfinished = '';
  let isSkipping = false;
  let shown = Promise.resolve();
  return (piece) => {
    const text = unfinished + piece;
    const end = text.lastIndexOf('\n') + 1;
    const lines = text.slice(isSkipping ? text.indexOf('\n') + 1 : 0, end);
    isSkipping = (isSkipping && end === 0) || text.length - end > LONGEST_HELD_LINE;
    unfinished = isSkipping ? '' : text.slice(end);
    if (lines) shown = shown.then(() => filterText(runtime, lines, { source: 'result', name })).then(show, () => {});
  };
}
