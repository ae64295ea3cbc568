import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../lib/workspace.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'reins-packages-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder outside the checkout, removed at exit. */
export function folder(name, files = {}) {
  const path = join(scratch, name);
  mkdirSync(path);
  for (const [file, text] of Object.entries(files)) writeFileSync(join(path, file), text);
  return path;
}

// pnpm sets NODE_PATH for some commands, which would let a missing dependency resolve into the checkout.
const { NODE_PATH, ...inherited } = process.env;

/** Resolves to the command's stdout. */
export async function run(cwd, [program, ...args], env = inherited) {
  const running = promisify(execFile)(program, args, { cwd, env, timeout: 600_000, maxBuffer: 2 ** 26 });
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A git repository of the work tree as it stands, so that uncommitted changes are checked too. */
export async function copyOfCheckout(name) {
  const copy = folder(name);
  const listed = await run(root, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(copy, file));
  }
  await run(copy, ['git', 'init', '--initial-branch=main']);
  await run(copy, ['git', 'add', '.']);
  const author = ['-c', 'user.name=check', '-c', 'user.email=check@example.com', '-c', 'commit.gpgsign=false'];
  await run(copy, ['git', ...author, 'commit', '--quiet', '--message=Copy']);
  return copy;
}
