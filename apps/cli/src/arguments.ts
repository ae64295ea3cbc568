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
  resume: text,
  sessions: text,
  openapi: text,
  'permission-mode': text,
  json: flag,
  'json-stream': flag,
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

type Action = (typeof CHOSEN_BY_FLAG)[number] | 'interactive' | 'run' | 'replay' | 'policy';

/** Flags that would be ignored with any other action, which is worse than an error. */
const ONLY_WITH: Partial<Record<keyof typeof OPTIONS, Action[]>> = {
  prompt: ['run'],
  spec: ['run', 'replay'],
  json: ['message', 'run', 'replay', 'policy', 'demo', 'diagnostics'],
  'json-stream': ['message', 'run'],
  resume: ['interactive', 'message', 'run'],
  sessions: ['policy'],
  openapi: ['init'],
  continue: ['interactive', 'message', 'run'],
};

const LABELS: Partial<Record<Action, string>> = {
  interactive: 'an interactive session',
  run: 'reins run',
  replay: 'reins replay check',
  policy: 'reins policy check',
};
const labelOf = (action: Action) => LABELS[action] ?? `--${action}`;

const SUBCOMMANDS = ['run', 'replay', 'policy'];
const POLICY_USAGE = 'To try rules on stored sessions: reins policy check --plugin FILE --sessions DB.';
const NEVER_TOGETHER = [
  ['continue', 'resume'],
  ['json', 'json-stream'],
];

function subcommandOf(words: string[]): Action[] {
  if (words.length === 0) return [];
  if (words.length === 1 && words[0] === 'run') return ['run'];
  if (words.length === 3 && words[0] === 'replay' && words[1] === 'check') return ['replay'];
  if (words[0] === 'replay') throw new Error('To check a recording: reins replay check FILE.');
  if (words.length === 2 && words[0] === 'policy' && words[1] === 'check') return ['policy'];
  if (words[0] === 'policy') throw new Error(POLICY_USAGE);
  const cure = words[0] === 'run' ? 'reins run --prompt "TEXT", or --spec FILE' : 'reins "TEXT", or reins -p "TEXT"';
  throw new Error(`"${words.join(' ')}" is not a command. To send a message: ${cure}.`);
}

const TAKES_MESSAGE = ['-p', '--message', '--prompt'];
const LOOKS_LIKE_OPTION = /^--?[a-z][\w-]*(?:=|$)/i;

/** A message may begin with a dash, as a list does. In `cat notes | reins -p --json` it is left out, and comes by the pipe. */
function withMessageJoined(argv: readonly string[]): string[] {
  const at = argv.findIndex((word) => TAKES_MESSAGE.includes(word));
  if (at < 0) return [...argv];
  const [name, next] = argv.slice(at);
  const given = next !== undefined && !LOOKS_LIKE_OPTION.test(next);
  return argv.toSpliced(at, given ? 2 : 1, `${name === '-p' ? '--message' : name}=${given ? next : ''}`);
}

/** With no id, `--resume` opens the picker. */
const withBareResume = (argv: readonly string[]) =>
  argv.map((word, index) => (word === '--resume' && (argv[index + 1] ?? '-').startsWith('-') ? '--resume=' : word));

/** One quoted argument is a first message. Where no person can go on from it, it is the only one, as with `-p`. */
export function parseArguments(argv: readonly string[], { isPiped }: { isPiped(): boolean }) {
  const args = withBareResume(withMessageJoined(argv));
  const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [first = ''] = positionals;
  const hasAction = CHOSEN_BY_FLAG.some((name) => flags[name] !== undefined);
  const firstLine = positionals.length === 1 && !hasAction && !SUBCOMMANDS.includes(first) ? first : undefined;
  if (firstLine !== undefined && (isPiped() || flags.json || flags['json-stream'])) flags.message = firstLine;
  const chosen = CHOSEN_BY_FLAG.filter((name) => flags[name] !== undefined);
  const words = firstLine === undefined ? positionals : [];
  const actions: Action[] = flags.help ? ['help'] : [...subcommandOf(words), ...chosen];
  if (actions.length > 1) throw new Error(`${actions.map(labelOf).join(' and ')} cannot be used together.`);
  const [action = 'interactive'] = actions;
  for (const [name, allowed] of Object.entries(ONLY_WITH)) {
    if (name in flags && action !== 'help' && !allowed.includes(action)) {
      throw new Error(`--${name} goes only with ${allowed.map(labelOf).join(', ')}.`);
    }
  }
  const clash = NEVER_TOGETHER.find((names) => names.every((name) => name in flags));
  if (clash) throw new Error(`--${clash.join(' and --')} cannot be used together.`);
  const picks = action === 'interactive' && firstLine === undefined;
  const mayBeEmpty = (name: string) => name === 'message' || (name === 'resume' && picks);
  const empty = Object.entries(flags).find(([name, value]) => value === '' && !mayBeEmpty(name));
  if (empty) throw new Error(`--${empty[0]} needs a value.`);
  return { action, flags, firstLine, recording: positionals[2] ?? '' };
}

export type Arguments = ReturnType<typeof parseArguments>;
