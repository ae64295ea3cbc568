import type { Assignment, Word as WordNode, WordPart } from 'unbash';

/** One word of a command, as far as it can be known before the shell runs. */
export interface Word {
  /** With quotes removed, and expansions as they were written. */
  text: string;
  /** `text` is exactly what the program gets, but for a leading `~`. */
  literal: boolean;
  /** The start of `text` that no expansion can change. */
  known: string;
  /** The path that it names, which may hold globs; `undefined` when an expansion hides it. */
  path: string | undefined;
  /** An unquoted expansion can turn it into several words. */
  splits: boolean;
}

const MOST_BRACE_WORDS = 64;
const BRACE_LIST = /^([^{}]*)\{([^{},]*(?:,[^{},]*)+)\}(.*)$/s;
const FOLDER_VARIABLE = /^\$(?:(HOME|PWD)|\{(HOME|PWD)(?::?[?-][^}]*)?\})$/;

export const literalWord = (text: string): Word => ({ text, literal: true, known: text, path: text, splits: false });

export const unknownWord = (text: string): Word => ({ text, literal: false, known: '', path: undefined, splits: true });

/** The name of the program without its folder. Some disks ignore case. */
export const programOf = ([first]: readonly Word[]) =>
  first?.text.slice(first.text.lastIndexOf('/') + 1).toLowerCase() ?? '';

export const joinWords = (words: readonly Word[]) => words.map((word) => word.text).join(' ');

/** The words that the shell makes of one in the source: several for `{a,b}`. */
export function readWords(node: WordNode | Assignment, home: string): Word[] {
  if (node.type === 'Assignment') {
    const [value] = node.value.type === 'Word' && !node.index ? readWords(node.value, home) : [];
    const start = `${node.name}${node.append ? '+=' : '='}`;
    return [value?.literal ? literalWord(start + value.text) : { ...unknownWord(node.text), known: start }];
  }
  const expanded = node.parts?.some((part) => part.type === 'BraceExpansion') && expandBraces(node.text);
  if (expanded) return expanded.map((text) => withTilde(literalWord(text), text, home));
  return [withTilde(node.parts ? readParts(node.parts, home) : literalWord(node.value), node.text, home)];
}

/** Only plain, flat lists. Anything else stays a word that cannot be known. */
function expandBraces(source: string): string[] | undefined {
  if (/["'\\$`*?[(]/.test(source)) return undefined;
  let texts = [source];
  while (/[{}]/.test(texts[0] ?? '')) {
    const lists = texts.map((text) => BRACE_LIST.exec(text));
    if (lists.includes(null)) return undefined;
    texts = lists.flatMap((list) => list?.[2]?.split(',').map((item) => `${list[1]}${item}${list[3]}`) ?? []);
    if (texts.length > MOST_BRACE_WORDS) return undefined;
  }
  return texts.filter(Boolean);
}

function readParts(parts: readonly WordPart[], home: string): Word {
  const word = literalWord('');
  const add = (part: WordPart, quoted: boolean): void => {
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      for (const child of part.parts) add(child, true);
      return;
    }
    const isText = part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
    const text = isText ? part.value : part.text;
    const path = isText || (part.type === 'Glob' && !/[$`]/.test(text)) ? text : folderIn(text, word, home);
    word.literal &&= isText;
    word.known += word.literal ? text : '';
    word.path = word.path === undefined || path === undefined ? undefined : word.path + path;
    word.splits ||= path === undefined && (!quoted || text.includes('@'));
    word.text += text;
  };
  for (const part of parts) add(part, false);
  return word;
}

function folderIn(expansion: string, { text: before }: Word, home: string): string | undefined {
  const [, bare, braced] = (before === '' && FOLDER_VARIABLE.exec(expansion)) || [];
  return { HOME: home, PWD: '.', '': undefined }[bare ?? braced ?? ''];
}

function withTilde(word: Word, source: string, home: string): Word {
  if (!source.startsWith('~')) return word;
  const [prefix = '', user] = /^~([\w.-]*)(?=\/|$)/.exec(word.text) ?? [];
  if (user === '') return { ...word, path: word.path && home + word.path.slice(1) };
  // Somebody else's home cannot be looked up, but it is a home all the same.
  const path =
    user && /^[a-z_]/i.test(user) ? word.path && `/home/${user}${word.path.slice(prefix.length)}` : undefined;
  return { ...word, literal: false, known: '', path };
}
