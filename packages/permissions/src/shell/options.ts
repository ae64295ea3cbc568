import type { Word } from './words.ts';

/** The options of a program that take a value. Any other is read as a switch. */
export interface OptionSyntax {
  short?: string;
  long?: readonly string[];
  /** Letters whose value is optional, and so never the next word. */
  attached?: string;
  /** Options end at the first operand, as they do for a program that runs another. */
  leading?: boolean;
}

export interface Option {
  /** With its dashes: `-r`, or `--recursive` as far as it was spelt out. */
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
}

/** Whether an option is one of these. Like getopt, it takes any start of a long name for the name. */
export function isOption({ name }: Option, ...names: string[]): boolean {
  return names.some((full) => (name.startsWith('--') ? full.startsWith(name) : full === name));
}

export const hasOption = ({ options }: Arguments, ...names: string[]) =>
  options.some((option) => isOption(option, ...names));

function sliceWord(word: Word, start: number): Word {
  const text = word.text.slice(start);
  return { ...word, text, known: word.known.slice(start), path: word.path === undefined ? undefined : text };
}

export function readArguments(words: readonly Word[], syntax: OptionSyntax = {}): Arguments {
  const { short = '', long = [], attached = '', leading = false } = syntax;
  const options: Option[] = [];
  const operands: Word[] = [];
  const rest = words.values();
  const readLong = (word: Word) => {
    const equals = word.text.indexOf('=');
    if (equals > 2) return options.push({ name: word.text.slice(0, equals), value: sliceWord(word, equals + 1) });
    const takesValue = long.some((name) => name.startsWith(word.text.slice(2)));
    return options.push({ name: word.text, value: takesValue ? rest.next().value : undefined });
  };
  const readCluster = (word: Word) => {
    for (let index = 1; index < word.text.length; index++) {
      const letter = word.text.charAt(index);
      const option: Option = { name: `-${letter}` };
      options.push(option);
      if (!short.includes(letter) && !attached.includes(letter)) continue;
      if (index + 1 < word.text.length) option.value = sliceWord(word, index + 1);
      else if (short.includes(letter)) option.value = rest.next().value;
      return;
    }
  };
  for (const word of rest) {
    if (word.text === '--') operands.push(...rest);
    else if (word.text.startsWith('--')) readLong(word);
    else if (word.text.startsWith('-') && word.text !== '-') readCluster(word);
    else operands.push(word, ...(leading ? rest : []));
  }
  return { options, operands };
}
