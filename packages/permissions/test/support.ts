import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createPermissionEngine } from '@reins/permissions';
import { afterAll } from 'vitest';

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A scratch folder. A value that starts with `-> ` makes a symlink. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-permissions-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content.startsWith('-> ')) symlinkSync(content.slice(3), path);
    else writeFileSync(path, content);
  }
  return folder;
}

export const commandRule = (action, command) => ({ tool: 'run_shell_command', args: { command }, action });
export const pathRule = (action, tool, file_path) => ({ tool, args: { file_path }, action });

export const shell = (command, more = {}) => ({
  name: 'run_shell_command',
  arguments: { command, ...more },
  sideEffect: true,
});
export const read = (file_path) => ({ name: 'read_file', arguments: { file_path }, sideEffect: false });
export const write = (file_path) => ({ name: 'write_file', arguments: { file_path, content: '' }, sideEffect: true });
export const fetchOf = (url) => ({ name: 'web_fetch', arguments: { url }, sideEffect: false });

/** Gives the action for a call, or for a shell line. Nothing is ever run. */
export function judge(options) {
  const engine = createPermissionEngine({ home: '/home/ada', ...options });
  return async (call) => (await engine.decide(typeof call === 'string' ? shell(call) : call))?.action;
}

/** One case for each line. ⏎, ´ and ＄ stand for a line break, a backtick and a dollar before a brace. */
export const lines = ({ raw }: TemplateStringsArray) =>
  raw
    .join('')
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('＄', '$'));
