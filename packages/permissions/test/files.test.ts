import { join } from 'node:path';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test } from 'vitest';
import { folderWith, judge, pathRule, read, write } from './support.ts';

const outside = folderWith({ 'secret.txt': '' });
const root = folderWith({
  'src/a.ts': '',
  'payroll/may.csv': '',
  'data/hr/list.csv': '',
  'config/.env': '',
  hr: '-> data/hr',
  wages: '-> payroll',
  out: `-> ${outside}`,
  dangling: `-> ${outside}/new.txt`,
  settings: '-> config/.env',
  docs: `-> ${outside}`,
  loop: '-> loop',
});
const rules = [pathRule('deny', 'read_file', '^(payroll|hr)/'), pathRule('allow', 'read_file', '^docs/')];

describe.each([
  ['its real path', root],
  ['a link', join(folderWith({ project: `-> ${root}` }), 'project')],
])('with the root given by %s', (_how, given) => {
  const decide = judge({ root: given, rules });
  const check = (call, action, paths) =>
    test.each(paths)(`${call.name} %s: ${action}`, async (path) => expect(await decide(call(path))).toBe(action));

  check(read, 'allow', [
    'src/a.ts',
    join(root, 'src/a.ts'),
    'payroll/../src/a.ts',
    '.env.example',
    '..a',
    '.git/config',
  ]);
  check(read, 'deny', ['payroll/may.csv', './src/../payroll/new', join(root, 'payroll/may.csv'), 'wages/may.csv']);
  check(read, 'deny', ['hr/list.csv', 'data/hr/list.csv', 'loop', 'a\0b']);
  check(read, 'ask', ['../x', `${root}-sibling/x`, 'out/secret.txt', 'out/../x', 'docs/secret.txt', '~/.ssh/id']);
  check(read, 'ask', ['.env', 'a/.env.production', '.ENV', 'tls/site.pem', 'site.key', 'settings']);
  check(write, 'allow', ['src/new/deep/b.ts', '.gitignore', '.github/ci.yml']);
  check(write, 'ask', ['.git/hooks/pre-commit', 'sub/.git', '.reins/mcp.json', '.env', 'settings', 'sub/HEAD']);
  check(write, 'deny', ['../x', 'out/new/file.txt', 'dangling']);
});

test('a decision shows where a link really leads', async () => {
  const { reason } = await createPermissionEngine({ root }).decide(read('out/secret.txt'));
  expect(reason).toContain(join(outside, 'secret.txt'));
});

test('a path past the limit is refused', async () => {
  expect(await judge({ root })(read('a/'.repeat(100_000)))).toBe('deny');
});

test('an allow opens a folder outside, under either of its names', async () => {
  const link = join(folderWith({ shared: `-> ${outside}` }), 'shared');
  const decide = judge({ root, rules: [pathRule('allow', 'read_file', `^${link}/`)] });
  expect(await decide(read(join(link, 'secret.txt')))).toBe('allow');
  expect(await decide(read(join(outside, 'secret.txt')))).toBe('allow');
  expect(await decide(read(`${link}/../other`))).toBe('ask');
});

test('a rule can name the home folder with ~', async () => {
  const decide = judge({ root, mode: 'full-access', rules: [pathRule('deny', '*', '^~/\\.ssh/')] });
  expect(await decide(read('/home/ada/.ssh/id'))).toBe('deny');
  expect(await decide('cat ~/.ssh/id')).toBe('deny');
});

test('replace cannot show what a read may not', async () => {
  expect(await judge({ root, rules })({ ...write('payroll/may.csv'), name: 'replace' })).toBe('deny');
});

test.each([
  ['list_directory', 'directory_path'],
  ['glob', 'directory'],
  ['search_file_content', 'directory'],
])('%s is judged by its folder', async (name, argument) => {
  const decide = judge({ root, rules: [{ tool: name, args: { [argument]: '^payroll/' }, action: 'deny' }] });
  expect(await decide({ name, arguments: {} })).toBe('allow');
  expect(await decide({ name, arguments: { [argument]: 'wages' } })).toBe('deny');
  expect(await decide({ name, arguments: { [argument]: 'out' } })).toBe('ask');
});

describe('an injected disk', () => {
  test('stands in for the local one', async () => {
    const realPath = async (path) => path.replace(`${root}/src`, '/elsewhere');
    const decide = judge({ root, realPath });
    expect(await decide(read('src/a.ts'))).toBe('ask');
    expect(await decide(read('out/secret.txt'))).toBe('allow');
    expect(await decide('grep -r x data')).toBe('ask');
  });

  test('denies when it fails', async () => {
    expect(await judge({ root, realPath: () => Promise.reject(new Error('offline')) })(read('a'))).toBe('deny');
  });
});
