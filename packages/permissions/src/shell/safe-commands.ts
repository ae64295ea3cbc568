import { type Arguments, hasOption, isOption, type OptionSyntax, readArguments } from './options.ts';
import { literalWord, programOf, type Word } from './words.ts';

/** What a command that only looks would look at. */
export interface Looks {
  paths: Word[];
  /** It reads every file under those that are folders. */
  tree?: { followsLinks: boolean };
  /** An option with which it does more than look at those. */
  risk?: string;
}

const HERE = literalWord('.');
const orHere = (paths: Word[]) => (paths.length ? paths : [HERE]);

const valuesOf = ({ options }: Arguments, ...names: string[]) =>
  options.flatMap((option) => (isOption(option, ...names) && option.value) || []);

const riskAmong = ({ options }: Arguments, ...names: string[]) =>
  options.find((option) => isOption(option, ...names))?.name;

/** Any value that is not known to be something else is judged as a path, which errs towards asking. */
function reader(syntax: OptionSyntax, ...risks: string[]) {
  return (args: Word[]): Looks => {
    const parsed = readArguments(args, syntax);
    const values = parsed.options.flatMap((option) => option.value ?? []);
    return { paths: [...parsed.operands, ...values], risk: riskAmong(parsed, ...risks) };
  };
}

function lister(syntax: OptionSyntax, ...risks: string[]) {
  const read = reader(syntax, '-L', '--dereference', ...risks);
  return (args: Word[]): Looks => {
    const looks = read(args);
    return { ...looks, paths: [HERE, ...looks.paths] };
  };
}

function grep(args: Word[]): Looks {
  const long =
    'regexp file max-count after-context before-context context directories devices include exclude-from exclude-dir label';
  const parsed = readArguments(args, { short: 'ABCDdefm', long: long.split(' ') });
  const files = parsed.operands.slice(hasOption(parsed, '-e', '-f', '--regexp', '--file') ? 0 : 1);
  const followsLinks = hasOption(parsed, '-R', '-S', '--dereference-recursive');
  const recurses = followsLinks || hasOption(parsed, '-r', '--recursive', '-d', '--directories');
  return {
    paths: [...(recurses ? orHere(files) : files), ...valuesOf(parsed, '-f', '--file', '--exclude-from')],
    tree: recurses ? { followsLinks } : undefined,
    // Whether these take the next word differs between greps, so a file could pass for the pattern.
    risk: parsed.options.find(
      (option) => !option.value && isOption(option, '-X', '--binary-files', '--group-separator'),
    )?.name,
  };
}

function ps(args: Word[]): Looks {
  const showsEnvironment = ({ text }: Word, index: number) =>
    text.startsWith('-')
      ? /^-\w*E/.test(text) || (/^-\w*e/.test(text) && /^-\w*x/.test(text))
      : /environ/.test(text) || (text.includes('e') && !/^-\w*[oOuUC]$|^--\w+$/.test(args[index - 1]?.text ?? ''));
  // The environments of other processes hold their keys.
  return { paths: [], risk: args.find(showsEnvironment)?.text };
}

const GIT_LOOKS = /^(?:status|log|diff|show|shortlog|describe|blame|ls-files|ls-tree|rev-parse)$/;
const GIT_RISKS = ['-c', '--output', '--ext-diff', '--textconv', '--no-index', '--show-signature', '--help'];
const GIT_CONFIG_OPTION = /^--(?:get(?:-all|-regexp)?|global|local|system|show-origin|show-scope|bool|int)$/;
// Their values are text to look for or to print, and never files.
const GIT_TEXT_OPTIONS = ['--format', '--pretty', '--grep', '--author', '--date', '--since', '--until'];

function git(args: Word[]): Looks | undefined {
  const [verb, ...rest] = args[0]?.text === '--no-pager' ? args.slice(1) : args;
  const parsed = readArguments(rest, { attached: 'fGLOSX' });
  if (verb?.text === 'config') {
    const isGet = rest[0] && parsed.options.some(({ name }) => name.startsWith('--get'));
    const isPlain = parsed.options.every(({ name }) => GIT_CONFIG_OPTION.test(name));
    // Git takes options only before the name, and `config name --get` would store "--get".
    return isGet && isPlain && rest.slice(0, parsed.options.length).every(({ text }) => text.startsWith('--'))
      ? { paths: [HERE] }
      : undefined;
  }
  if (!GIT_LOOKS.test(verb?.text ?? '') && !(verb?.text === 'stash' && rest[0]?.text === 'list')) return undefined;
  const values = parsed.options.flatMap(({ name, value }) => (GIT_TEXT_OPTIONS.includes(name) ? [] : (value ?? [])));
  // `HEAD:.env` and `-L1,9:.env` name a file after the colon.
  const afterColon = (word: Word) =>
    word.literal && word.text.includes(':')
      ? [literalWord(word.text.replace(/^:\/|^:\([^)]*\)|^.*:/s, '') || '.')]
      : [];
  // Past `--` too, since that may itself be the value of an option.
  const everyOption = readArguments(
    rest.filter(({ text }) => text !== '--' && text !== '--text'),
    { attached: 'GLOS' },
  );
  return {
    paths: [HERE, ...[...parsed.operands, ...values].flatMap((word) => [word, ...afterColon(word)])],
    risk: riskAmong(everyOption, ...GIT_RISKS),
  };
}

const noFiles = (): Looks => ({ paths: [] });
const diffOperands = reader({ attached: 'X' }, '-l', '--paginate');

const SAFE_PROGRAMS = new Map<string, (args: Word[]) => Looks | undefined>(
  Object.entries({
    cat: reader({}),
    df: reader({}),
    diff: (args: Word[]) => ({ ...diffOperands(args), tree: { followsLinks: true } }),
    du: lister({ attached: 'X' }, '--files0-from'),
    echo: noFiles,
    git,
    grep,
    head: reader({}),
    ls: lister({}),
    ps,
    pwd: noFiles,
    tail: reader({}),
    wc: reader({}, '--files0-from'),
    which: noFiles,
  }),
);

/** `undefined` unless the command is one of those that only look. */
export function looksOf(words: readonly Word[]): Looks | undefined {
  return SAFE_PROGRAMS.get(programOf(words))?.(words.slice(1));
}
