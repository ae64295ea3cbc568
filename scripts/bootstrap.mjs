// Behind `npm start`, `npm test` and `npm run server`. It needs only Node 20 and npm, and installs nothing globally:
// it borrows pnpm, and a newer Node where this one is too old, then installs, builds and runs the task.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BORROWED_NODE = '24.24.0';
const root = fileURLToPath(new URL('..', import.meta.url));
const caller = process.env.INIT_CWD ?? process.cwd();
const [task, ...args] = process.argv.slice(2);
const shell = process.platform === 'win32';

const TASKS = {
  start: { command: ['node', join(root, 'apps/cli/bin/reins.js')], cwd: caller },
  server: { command: ['node', join(root, 'apps/server/bin/reins-server.js')], cwd: caller },
  test: { command: ['node', join(root, 'node_modules/vitest/vitest.mjs'), 'run'], cwd: root },
  pnpm: { command: ['pnpm'], cwd: root },
};

/** Prints nothing unless it fails, since the task's own output may be meant for a program. */
function prepare(description, command, env) {
  const [program, ...rest] = command;
  const { status, stdout, stderr, error } = spawnSync(program, rest, {
    cwd: root,
    env,
    shell,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (status === 0) return stdout;
  process.stderr.write(
    `${stdout ?? ''}${stderr ?? ''}\nReins could not ${description}. ${error?.message ?? 'The cause is above.'}\n`,
  );
  process.exit(1);
}

function borrowedPackages() {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return [packageManager];
  const platform = `${shell ? 'win' : process.platform}-${process.arch}`;
  return [packageManager, `node-${platform === 'darwin-arm64' ? 'bin-' : ''}${platform}@${BORROWED_NODE}`];
}

if (!Object.hasOwn(TASKS, task)) {
  process.stderr.write(`Usage: node scripts/bootstrap.mjs ${Object.keys(TASKS).join('|')} [arguments]\n`);
  process.exit(2);
}

process.stderr.write('Installing and building Reins; the first time takes a minute or two.\n');
const packages = borrowedPackages().flatMap((name) => ['-p', name]);
const found = prepare(
  'fetch pnpm',
  ['npx', '--yes', '--allow-scripts=pnpm', ...packages, '--', 'node', '-p', 'process.env.PATH'],
  process.env,
);
const env = { ...process.env, PATH: found.trim().split('\n').at(-1), TURBO_TELEMETRY_DISABLED: '1' };
prepare('install its dependencies', ['pnpm', 'install', '--frozen-lockfile'], { ...env, CI: 'true' });
prepare('be built', ['pnpm', 'run', 'build'], env);

const {
  command: [program, ...rest],
  cwd,
} = TASKS[task];
const child = spawn(program, [...rest, ...args], { cwd, env, stdio: 'inherit' });
// A terminal sends Ctrl+C to the child itself.
process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
process.on('SIGTERM', () => child.kill('SIGTERM'));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
