/** A stretch of a text, from `start` up to but not including `end`. */
export interface Span {
  /** The index of its first character. */
  start: number;
  /** The index after its last character. */
  end: number;
}

/** A way to find text that a regular expression cannot describe. */
export interface TextFinder {
  /** The text that takes the place of each find. */
  readonly replacement: string;
  /** Gives every stretch to replace. They may overlap. */
  find(text: string): Iterable<Span>;
}

/** Digits with nothing between them, and the separator that joins them to the group before. */
interface Group extends Span {
  separator: string;
}

const FEWEST_DIGITS = 13;
const MOST_DIGITS = 19;
const DIGITS = /[0-9０-９]+/g;
/** Spaces and dashes of every kind, and the invisible characters that come along when a number is pasted. */
const SEPARATOR = /^[\t\p{Zs}\p{Pd}\p{Cf}]{1,3}$/u;

/**
 * A pattern for `scrub` that finds payment card numbers: 13 to 19 digits with a right Luhn digit, written whole or
 * with spaces or dashes. Its time is linear in the length of the text.
 */
export const cardNumbers: TextFinder = {
  replacement: '[card number]',
  *find(text) {
    if (text.length < FEWEST_DIGITS) return;
    for (const run of runsOfGroups(text)) {
      if (isEvenlyWritten(run) && isCard(text, run)) yield spanOf(run);
      else yield* cardsWithin(text, run);
    }
  },
};

function* runsOfGroups(text: string): Generator<Group[]> {
  let run: Group[] = [];
  let digits = 0;
  for (const { 0: group, index: start } of text.matchAll(DIGITS)) {
    const separator = text.slice(run.at(-1)?.end ?? start, start);
    if (!SEPARATOR.test(separator)) {
      if (digits >= FEWEST_DIGITS) yield run;
      run = [];
      digits = 0;
    }
    run.push({ start, end: start + group.length, separator });
    digits += group.length;
  }
  if (digits >= FEWEST_DIGITS) yield run;
}

/** Short groups with mixed separators are two dates or two telephone numbers. */
function isEvenlyWritten(run: Group[]): boolean {
  return run.slice(2).every(({ separator }) => separator === run[1]?.separator);
}

/** Finds a card beside other numbers, such as its expiry date, if its digits are grouped as on a card. */
function* cardsWithin(text: string, run: Group[]): Generator<Span> {
  for (const [first, opening] of run.entries()) {
    if (sizeOf(opening) < 4) continue;
    let digits = 0;
    for (let last = first; last < run.length && digits < MOST_DIGITS; last++) {
      const size = sizeOf(run[last] as Group);
      digits += size;
      const groups = digits >= FEWEST_DIGITS && run.slice(first, last + 1);
      if (groups && isCard(text, groups)) yield spanOf(groups);
      if (size < 3) break;
    }
  }
}

function isCard(text: string, groups: Group[]): boolean {
  const count = groups.reduce((sum, group) => sum + sizeOf(group), 0);
  if (count < FEWEST_DIGITS || count > MOST_DIGITS) return false;
  const { start } = spanOf(groups);
  // One in ten timestamps and long fractions has a right Luhn digit. Only 15-digit airline cards begin with a 1.
  const first = digitAt(text, start);
  if (first === 0 || (first === 1 && count !== 15 && groups.length === 1)) return false;
  if (groups.length === 1 && /^\d\.$/.test(text.slice(Math.max(0, start - 2), start))) return false;

  let sum = 0;
  let remaining = count;
  for (const group of groups) {
    for (let index = group.start; index < group.end; index++) {
      const value = digitAt(text, index) * (remaining-- % 2 === 0 ? 2 : 1);
      sum += value > 9 ? value - 9 : value;
    }
  }
  return sum % 10 === 0;
}

/** The ASCII digits and the full-width ones both start at a multiple of 16. */
const digitAt = (text: string, index: number) => text.charCodeAt(index) % 16;
const sizeOf = ({ start, end }: Span) => end - start;
const spanOf = (groups: Group[]): Span => ({ start: groups[0]?.start ?? 0, end: groups.at(-1)?.end ?? 0 });
