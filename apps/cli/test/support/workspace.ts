import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { NODE_COMPILE_CACHE } from '../../../../test/support/programs.ts';

export const NODE = [process.execPath, '--conditions=reins-source'];
export const REINS = [...NODE, join(import.meta.dirname, '../../bin/reins.js')];
export const TICKET_DESK = join(import.meta.dirname, '../../../../examples/ticket-desk/plugin.ts');

export const dotEnv = (variables) =>
  Object.entries(variables)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** A project folder `shop` and a home, with `files` relative to the project. The command sees only the given variables. */
export function workspace({ files = {}, env = {} } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'reins-cli-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
  const [root, home] = [join(base, 'shop'), join(base, 'home')];
  const write = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const folder of [root, home]) mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const environment = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', NODE_COMPILE_CACHE, ...env };

  /** With `input: null`, the command's input stays open. */
  function start(args, { input = '', command: [program, ...leading] = REINS } = {}) {
    const child = spawn(program, [...leading, ...args], { cwd: root, env: environment });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin.on('error', () => {});
    if (input !== null) child.stdin.end(input);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { child, ended: ended.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
  }

  return {
    base,
    root,
    environment,
    write,
    start,
    run: (args, options) => start(args, options).ended,
    read: (name) => readFileSync(join(root, name), 'utf8'),
    /** All that is on the disk, in the project and the home. */
    everythingStored: () =>
      readdirSync(base, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
        .join('\n'),
  };
}
