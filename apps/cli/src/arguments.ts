import { parseArgs } from 'node:util';

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;

const OPTIONS = {
  message: { ...text, short: 'p' },
  help: { ...flag, short: 'h' },
  version: { ...flag, short: 'v' },
  prompt: text,
  spec: text,
  project: text,
  plugin: text,
  model: text,
  'permission-mode': text,
  json: flag,
  plain: flag,
  trust: flag,
  'no-env-file': flag,
  keep: flag,
  continue: flag,
  acp: flag,
  demo: flag,
  diagnostics: flag,
  init: flag,
} as const;

const CHOSEN_BY_FLAG = ['help', 'version', 'message', 'acp', 'demo', 'diagnostics', 'init'] as const;

type Action = (typeof CHOSEN_BY_FLAG)[number] | 'interactive' | 'run' | 'replay';

/** Flags that would be ignored with any other action, which is worse than an error. */
const ONLY_WITH: Partial<Record<keyof typeof OPTIONS, Action[]>> = {
  prompt: ['run'],
  spec: ['run', 'replay'],
  json: ['message', 'run', 'replay', 'demo', 'diagnostics'],
  continue: ['interactive', 'message', 'run'],
};

const LABELS: Partial<Record<Action, string>> = {
  interactive: 'an interactive session',
  run: 'reins run',
  replay: 'reins replay check',
};
const labelOf = (action: Action) => LABELS[action] ?? `--${action}`;

function subcommandOf(words: string[]): Action[] {
  if (words.length === 0) return [];
  if (words.length === 1 && words[0] === 'run') return ['run'];
  if (words.length === 3 && words[0] === 'replay' && words[1] === 'check') return ['replay'];
  if (words[0] === 'replay') throw new Error('To check a recording: reins replay check FILE.');
  const cure = words[0] === 'run' ? 'reins run --prompt "TEXT", or --spec FILE' : 'reins -p "TEXT"';
  throw new Error(`"${words.join(' ')}" is not a command. To send a message: ${cure}.`);
}

const TAKES_PROSE = ['-p', '--message', '--prompt'];
const LOOKS_LIKE_OPTION = /^--?[a-z][\w-]*(?:=|$)/i;

/** Prose may begin with a dash, as a list does. In `cat notes | reins -p --json` it is left out, and comes by the pipe. */
function withProseBound(argv: readonly string[]): string[] {
  const at = argv.findIndex((word) => TAKES_PROSE.includes(word));
  if (at < 0) return [...argv];
  const [name, next] = argv.slice(at);
  const given = next !== undefined && !LOOKS_LIKE_OPTION.test(next);
  return argv.toSpliced(at, given ? 2 : 1, `${name === '-p' ? '--message' : name}=${given ? next : ''}`);
}

export function parseArguments(argv: readonly string[]) {
  const args = withProseBound(argv);
  const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const chosen = CHOSEN_BY_FLAG.filter((name) => flags[name] !== undefined);
  const actions: Action[] = flags.help ? ['help'] : [...subcommandOf(positionals), ...chosen];
  if (actions.length > 1) throw new Error(`${actions.map(labelOf).join(' and ')} cannot be used together.`);
  const [action = 'interactive'] = actions;
  for (const [name, allowed] of Object.entries(ONLY_WITH)) {
    if (name in flags && action !== 'help' && !allowed.includes(action)) {
      throw new Error(`--${name} goes only with ${allowed.map(labelOf).join(', ')}.`);
    }
  }
  const empty = Object.entries(flags).find(([name, value]) => value === '' && name !== 'message');
  if (empty) throw new Error(`--${empty[0]} needs a value.`);
  return { action, flags, recording: positionals[2] ?? '' };
}

export type Arguments = ReturnType<typeof parseArguments>;
