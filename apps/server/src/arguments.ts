import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ConfigError, errorMessage } from '@reins/core';
import { DEFAULT_LIMITS as LIMITS, type ServerLimits } from '@reins/http';

export const HELP = `Usage:
  reins-server [options]             serve the API and the console
  reins-server token TENANT          print a new bearer token [--user NAME] [--no-approve]
  reins-server tokens                list the tokens
  reins-server revoke ID|TOKEN       revoke one

Options:
  --data DIR               where everything is kept (.reins/server)
  --database-url URL       share the work with other servers through PostgreSQL
  --port N                 0 takes any free port (7346)
  --host H                 (127.0.0.1)
  --plugin FILE            your tools and policy: a module that exports buildProject(root)
  --demo                   a scripted model, so no key is needed; prints a token
  --shell                  offer the shell tool, in a bubblewrap sandbox
  --drain-seconds N        how long runs get to end after SIGTERM (25)

Limits:
  --monthly-tokens N       for each tenant (none)
  --concurrent-runs N      for each tenant (${LIMITS.concurrentRuns})
  --queued-runs N          for each tenant (${LIMITS.queuedRuns})
  --streams N              for each tenant (${LIMITS.streams})
  --body-bytes N           (${LIMITS.bodyBytes})
  --stream-buffer-bytes N  (${LIMITS.streamBufferBytes})
  --workers N              sessions that this process works on at once (${LIMITS.workers})
  --retention-days N       for events and results (${LIMITS.retentionDays})

The model comes from OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL, or those of the provider in LLM_PROVIDER.`;

const flagOf = (limit: string) => limit.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

const text = { type: 'string' } as const;
const toggle = { type: 'boolean' } as const;
const COMMON = { data: text, 'database-url': text, help: { ...toggle, short: 'h' } } as const;
const TOKEN = { user: text, 'no-approve': toggle };
const SERVE = { port: text, host: text, plugin: text, demo: toggle, shell: toggle, 'drain-seconds': text };
const LIMIT_FLAGS = Object.fromEntries(Object.keys(LIMITS).map((limit) => [flagOf(limit), text]));

const COMMANDS = {
  serve: { flags: { ...SERVE, ...LIMIT_FLAGS }, operand: undefined },
  token: { flags: TOKEN, operand: 'a tenant' },
  tokens: { flags: {}, operand: undefined },
  revoke: { flags: {}, operand: 'a token or its id' },
};

const misuse = (message: string) => new ConfigError(`${message} See reins-server --help.`);

function wholeNumber(flag: string, value: unknown, most = Number.MAX_SAFE_INTEGER): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d+$/.test(String(value)) && Number(value) <= most) return Number(value);
  throw misuse(`--${flag} takes a whole number up to ${most}, not "${value}".`);
}

function read(args: string[]) {
  try {
    return parseArgs({ args, allowPositionals: true, options: { ...LIMIT_FLAGS, ...COMMON, ...TOKEN, ...SERVE } });
  } catch (error) {
    throw misuse(`${errorMessage(error).split(/\. |\.?\n/)[0]}.`);
  }
}

export type Arguments = ReturnType<typeof parseArguments>;

export function parseArguments(args: string[]) {
  const { values, positionals } = read(args);
  const [name = 'serve', operand = '', ...rest] = positionals;
  if (!Object.hasOwn(COMMANDS, name)) throw misuse(`"${name}" is not a command.`);
  const command = name as keyof typeof COMMANDS;
  const expected = COMMANDS[command];
  if (!values.help && (rest.length || Boolean(operand) !== Boolean(expected.operand))) {
    throw misuse(`${command} takes ${expected.operand ?? 'only options'}.`);
  }
  for (const [flag, value] of Object.entries(values)) {
    if (!(flag in COMMON || flag in expected.flags)) throw misuse(`--${flag} does not go with ${command}.`);
    // An empty host would listen on every address, and an empty URL fall back to SQLite.
    if (value === '') throw misuse(`--${flag} is empty.`);
  }
  const limits: Partial<ServerLimits> = Object.fromEntries(
    Object.keys(LIMITS).map((limit) => [limit, wholeNumber(flagOf(limit), Reflect.get(values, flagOf(limit)))]),
  );
  return {
    command: values.help ? ('help' as const) : command,
    operand,
    data: resolve(values.data ?? '.reins/server'),
    databaseUrl: values['database-url'],
    user: values.user,
    canApprove: !values['no-approve'],
    port: wholeNumber('port', values.port, 65_535) ?? 7346,
    host: values.host ?? '127.0.0.1',
    plugin: values.plugin && resolve(values.plugin),
    demo: values.demo ?? false,
    shell: values.shell ?? false,
    drainMs: (wholeNumber('drain-seconds', values['drain-seconds'], 86_400) ?? 25) * 1000,
    limits,
  };
}
