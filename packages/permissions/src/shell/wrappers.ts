import { type Arguments, hasOption, isOption, type OptionSyntax, readArguments } from './options.ts';
import { joinWords, literalWord, programOf, unknownWord, type Word } from './words.ts';

/** What a command runs in its turn. */
export interface Inner {
  commands?: Word[][];
  /** Text that a shell will parse. */
  scripts?: Word[];
  /** It is not certain that these run: the program's syntax is not known well enough. */
  possible?: boolean;
  /** They may run in another folder. */
  elsewhere?: boolean;
  /** It takes its script from standard input. */
  readsInput?: boolean;
  /** It can run something that these do not show. */
  hidden?: boolean;
}

interface Prefix extends OptionSyntax {
  /** Operands of its own before the command, such as a duration. */
  skip?: number;
  /** It takes `NAME=value` before the command. */
  assigns?: boolean;
  /** With one of these it runs nothing. */
  inert?: string[];
  /** With one of these it changes folder. */
  moves?: string[];
  /** With one of these and no command it starts a shell. */
  shell?: string[];
}

const names = (list: string) => list.trim().split(/\s+/);

const PREFIXES = new Map<string, Prefix>(
  Object.entries({
    builtin: {},
    busybox: {},
    caffeinate: { short: 'tw' },
    chronic: {},
    chroot: { long: names('userspec groups'), skip: 1 },
    chrt: { short: 'TPD', long: names('sched-runtime sched-period sched-deadline'), skip: 1 },
    command: { inert: ['-v', '-V'] },
    doas: { short: 'aCu', shell: ['-s'] },
    env: { short: 'aCPSu', long: names('argv0 chdir split-string unset'), moves: ['-C', '--chdir'], assigns: true },
    exec: { short: 'a' },
    flock: { short: 'wE', long: names('wait timeout conflict-exit-code'), skip: 1 },
    ionice: { short: 'cnpPu', long: names('class classdata pid pgid uid') },
    nice: { short: 'n', long: ['adjustment'] },
    nohup: {},
    pkexec: { short: 'u', long: ['user'] },
    setsid: {},
    stdbuf: { short: 'ioe', long: names('input output error') },
    sudo: {
      short: 'CDghpRrTtUu',
      long: names('close-from chdir group host prompt chroot role type command-timeout other-user user'),
      moves: names('-D --chdir -i --login'),
      shell: names('-s --shell -i --login'),
      assigns: true,
    },
    taskset: { skip: 1 },
    time: { short: 'fo', long: names('format output') },
    timeout: { short: 'ks', long: names('kill-after signal'), skip: 1 },
    toybox: {},
    unbuffer: {},
  }),
);

const SHELLS = new Set(names('sh bash rbash dash ash zsh ksh mksh fish csh tcsh'));
const SHELL_SYNTAX = { short: 'oO', long: names('rcfile init-file'), leading: true };
const XARGS_SYNTAX = {
  short: 'adEIJLnPs',
  attached: 'eil',
  long: names('arg-file delimiter max-args max-procs max-chars process-slot-var'),
  leading: true,
};

/** Programs that run some of their arguments, in too many ways to follow. */
const RUNNERS = new Set(
  names(`at bind bunx bwrap compgen complete coproc cross-env daemonize dotenv entr eatmydata fakeroot faketime firejail gdb
    gosu hyperfine ltrace mapfile nodemon npx nsenter numactl parallel perf pnpx prlimit proot proxychains readarray rlwrap
    screen setarch setpriv sg ssh sshpass strace systemd-run tmux torsocks unshare uvx valgrind watchexec xvfb-run`),
);
const TOOLS_THAT_RUN = new Set(
  names('bun bundle conda direnv docker kubectl mise nix npm pipenv pnpm podman poetry uv yarn'),
);
const RUN_VERB = /^(?:exec|x|dlx|run)$/;
const PACKAGE_SCRIPTS = new Set(names('bun npm pnpm yarn'));
const GIT_RUNS = /^(?:foreach|bisect|rebase|difftool|filter-branch)$/;
const SPECIAL_FILE = /^(?:-$|\/(?:dev|proc)\/)/;

export function innerOf(words: readonly Word[]): Inner {
  const program = programOf(words);
  const args = words.slice(1);
  const prefix = PREFIXES.get(program);
  if (prefix) return behindPrefix(program, prefix, args);
  if (SHELLS.has(program)) return insideShell(args);
  switch (program) {
    case 'eval':
      return { scripts: [asScript(args[0]?.text === '--' ? args.slice(1) : args)] };
    case 'watch':
      return behindWatch(
        readArguments(args, { short: 'nq', attached: 'd', long: names('interval equexit'), leading: true }),
      );
    case 'trap':
      return { scripts: readArguments(args, { leading: true }).operands.slice(0, 1) };
    case 'su':
    case 'runuser':
    case 'script':
      return behindCommandOption(args);
    case 'source':
    case '.':
      return { readsInput: isStream(readArguments(args, { leading: true }).operands[0]) };
    case 'alias':
    case 'hash':
      return {
        scripts: args.map(assignedValue),
        possible: true,
        hidden: args.some(({ text }) => /=|^-\w*p/.test(text)),
      };
    case 'xargs':
      return behindXargs(args);
    case 'find':
      return insideFind(args);
    case 'git':
      return insideGit(args);
    default:
      return RUNNERS.has(program) || runsThroughVerb(program, args) ? anyPartOf(args) : {};
  }
}

const asScript = (words: readonly Word[]): Word =>
  (words.every((word) => word.literal) ? literalWord : unknownWord)(joinWords(words));

/** What follows the `=` of `name=value`. A git alias marks a shell command with `!`. */
export const assignedValue = (word: Word): Word => ({
  ...word,
  text: word.text.replace(/^[\w.-]+=(?:alias\.[\w-]+=)?!?/, ''),
});

const isStream = (script: Word | undefined) => script?.path === undefined || SPECIAL_FILE.test(script.path);

/** An expansion among a wrapper's own arguments can shift where the command starts. */
const shifts = (args: readonly Word[], command: readonly Word[]) =>
  args.slice(0, args.length - command.length).some((word) => word.splits || (!word.literal && !word.known));

function behindPrefix(program: string, prefix: Prefix, args: Word[]): Inner {
  const parsed = readArguments(args, { ...prefix, leading: true });
  if (hasOption(parsed, ...(prefix.inert ?? []))) return {};
  const operands = parsed.operands.slice(prefix.skip);
  if (program === 'flock' && /^(?:-c|--command)$/.test(operands[0]?.text ?? ''))
    return { scripts: operands.slice(1, 2) };
  const split = program === 'env' && parsed.options.find((option) => isOption(option, '-S', '--split-string'))?.value;
  if (split) return { scripts: [asScript([literalWord('env'), split, ...operands])], hidden: true };
  const isOwn = ({ known }: Word) => known === '-' || known === '--' || (prefix.assigns && known.includes('='));
  const start = operands.findIndex((word) => !isOwn(word));
  const command = start < 0 ? [] : operands.slice(start);
  return {
    commands: [command],
    elsewhere: program === 'chroot' || hasOption(parsed, ...(prefix.moves ?? [])),
    readsInput: start < 0 && (program === 'chroot' || hasOption(parsed, ...(prefix.shell ?? []))),
    hidden: shifts(args, command),
  };
}

function insideShell(args: Word[]): Inner {
  // `+e` unsets what `-e` sets, and `-oc` takes the value of `o` from the next word.
  const plain = args.map((word) =>
    /^[+-][A-Za-z]+$/.test(word.text)
      ? literalWord(`-${word.text.slice(1).replace(/[oO]/g, '')}${/[oO]/.test(word.text) ? 'o' : ''}`)
      : word,
  );
  const parsed = readArguments(plain, SHELL_SYNTAX);
  const operands = parsed.operands.slice(parsed.operands[0]?.text === '-' ? 1 : 0);
  const hidden = shifts(args, operands) || args.some(({ text }) => /^[+-]\w*[oO]\w*[oO]|^--command/.test(text));
  if (hasOption(parsed, '-c')) return { scripts: operands.slice(0, 1), hidden };
  if (hasOption(parsed, '--version', '--help')) return {};
  return { readsInput: hasOption(parsed, '-s') || isStream(operands[0]), hidden };
}

function behindWatch(parsed: Arguments): Inner {
  return hasOption(parsed, '-x', '--exec') ? { commands: [parsed.operands] } : { scripts: [asScript(parsed.operands)] };
}

function behindCommandOption(args: Word[]): Inner {
  const { options } = readArguments(args, { short: 'c', long: names('command session-command') });
  const scripts = options.filter((option) => isOption(option, '-c', '--command', '--session-command'));
  if (!scripts.length) return { ...anyPartOf(args), readsInput: true };
  return { scripts: scripts.flatMap((option) => option.value ?? []), elsewhere: true };
}

const withPlaceholder = (words: Word[], mark: string) =>
  words.map((word) =>
    word.text.includes(mark) ? { ...unknownWord(word.text), known: word.known.split(mark)[0] ?? '' } : word,
  );

function behindXargs(args: Word[]): Inner {
  const { options, operands } = readArguments(args, XARGS_SYNTAX);
  if (!operands.length) return { hidden: shifts(args, operands) };
  const replace = options.findLast((option) => isOption(option, '-I', '-J', '-i', '--replace'));
  const filled = replace ? withPlaceholder(operands, replace.value?.text ?? '{}') : operands;
  // A later -L or -n cancels the placeholder, and the input is appended after all.
  const appends = !replace || options.at(-1) !== replace;
  return { commands: [appends ? [...filled, unknownWord('')] : filled], hidden: shifts(args, operands) };
}

function insideFind(args: Word[]): Inner {
  const commands = args.flatMap(({ text }, index) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word, at) => word.text === ';' || (word.text === '+' && rest[at - 1]?.text === '{}'));
    return [withPlaceholder(end < 0 ? rest : rest.slice(0, end), '{}')];
  });
  const elsewhere = args.some(({ text }) => /^-(?:exec|ok)dir$/.test(text));
  return { commands, elsewhere, hidden: args.some((word) => word.splits) };
}

function insideGit(args: Word[]): Inner {
  const { options, operands } = readArguments(args, { short: 'Cc', long: names('git-dir work-tree'), leading: true });
  if (GIT_RUNS.test(operands[0]?.text ?? '') || operands[1]?.text === 'foreach') return anyPartOf(args);
  const settings = options.flatMap((option) => (option.name === '-c' && option.value) || []);
  const aliases = settings.filter(({ text }) => /^alias\./i.test(text));
  return { scripts: settings.map(assignedValue), possible: true, hidden: aliases.length > 0 };
}

function runsThroughVerb(program: string, args: Word[]): boolean {
  const isVerb = ({ text }: Word) => RUN_VERB.test(text) && !(text === 'run' && PACKAGE_SCRIPTS.has(program));
  return TOOLS_THAT_RUN.has(program) && args.some(isVerb);
}

function anyPartOf(args: Word[]): Inner {
  return {
    commands: args.flatMap((word, index) => (word.text.startsWith('-') ? [] : [args.slice(index)])),
    scripts: args.filter((word) => /[\s;&|=]/.test(word.text)).map(assignedValue),
    possible: true,
  };
}
