import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isFolderTrusted, terminalConfirm } from '../src/index.ts';
import { pipes, scratchFolder } from './support.ts';

function folderWithEnv() {
  const [root, home] = [scratchFolder(), scratchFolder()];
  const files = [join(root, '.env')];
  writeFileSync(files[0], 'A=1\n');
  mkdirSync(join(home, '.reins'));
  const warn = vi.fn();
  const check = (confirm) => isFolderTrusted({ root, home, files, warn, confirm });
  return { root, files, warn, check, record: join(home, '.reins/trusted.json') };
}

test.each([true, false])('the answer %s is asked for once', async (answer) => {
  const { check, record } = folderWithEnv();
  const confirm = vi.fn(async () => answer);
  expect([await check(confirm), await check(confirm), await check()]).toEqual([answer, answer, answer]);
  expect(confirm).toHaveBeenCalledOnce();
  expect(statSync(record).mode & 0o777).toBe(0o600);
});

test('a file that changes or is new ends the trust', async () => {
  const { check, files, root } = folderWithEnv();
  await check(async () => true);
  writeFileSync(files[0], 'A=2\n');
  expect(await check()).toBe(false);
  const confirm = vi.fn(async () => true);
  expect(await check(confirm)).toBe(true);
  expect(confirm.mock.calls[0][0]).toContain('changed since');
  files.push(join(root, 'mcp.json'));
  writeFileSync(files[1], '{}');
  expect(await check()).toBe(false);
});

test('with no answer the folder is untrusted, and nothing is recorded', async () => {
  const { check, warn } = folderWithEnv();
  expect(await check(async () => undefined)).toBe(false);
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/\.env.*--trust/));
  expect(await check(async () => true)).toBe(true);
});

test.each(['{ broken', '{"version": 2, "folders": {}}'])('the record %s trusts nothing, and is kept', async (text) => {
  const { check, record, warn } = folderWithEnv();
  writeFileSync(record, text);
  expect(await check()).toBe(false);
  expect(await check(async () => true)).toBe(true);
  expect(readFileSync(record, 'utf8')).toBe(text);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('trusted.json'));
});

test('a record of version 1 is read', async () => {
  const { check, record, root } = folderWithEnv();
  writeFileSync(
    record,
    readFileSync(new URL('fixtures/trusted-v1.json', import.meta.url), 'utf8').replace('/project', root),
  );
  expect(await check()).toBe(true);
});

test('only a person at a terminal is asked, until they answer yes or no', async () => {
  expect(terminalConfirm(pipes().stdio)).toBeUndefined();
  const { stdio, written } = pipes({ isTTY: true });
  stdio.stdin.write('\nmaybe\nYes\n');
  expect(await terminalConfirm(stdio)('Trust it?')).toBe(true);
  expect(written.stderr).toBe('Trust it? [y/n] Type y or n: Type y or n: ');
});
