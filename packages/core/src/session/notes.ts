import type { NamedCall } from '../audit.ts';
import { clipText } from '../text.ts';
import type { Write } from './entries.ts';

const QUOTED_ARGUMENTS = 500;
export const UNKNOWN_ADVICE =
  'It may or may not have taken effect. Do not repeat it or assume either; a person must check.';

/** A call as the model reads of it in a note. */
export function quoteCall({ name, arguments: args, quoted }: NamedCall & Pick<Write, 'quoted'>): string {
  return `${name}(${clipText(quoted ?? JSON.stringify(args), QUOTED_ARGUMENTS)})`;
}

/** For wherever the result that said so is out of the model's sight: after a clear or a summary, or in a child. */
export function unknownWritesNote(writes: readonly Write[]): string {
  return writes
    .filter((write) => write.unknown)
    .map((write) => `[The outcome of the write ${quoteCall(write)} is unknown. ${UNKNOWN_ADVICE}]`)
    .join('\n');
}
