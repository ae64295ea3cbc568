import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { capabilitiesExtension } from '@reins/capabilities';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test } from 'vitest';
import { folderWith, textAt } from './folders.ts';
import { agentIn, failure } from './harness.ts';

test('a model fixes a failing test in a real repository, under the real rules', async () => {
  const root = folderWith({
    'src/cart.mjs':
      'export function total(prices) {\r\n  return prices.reduce((sum, price) => sum - price, 0);\r\n}\r\n',
    'cart.test.mjs': `import assert from 'node:assert';
      import test from 'node:test';
      import { total } from './src/cart.mjs';
      test('adds up', () => assert.equal(total([2, 3]), 5));`,
  });
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', env: { PATH: process.env.PATH } });
  git('init', '--quiet');
  git('add', '.');

  const calling = (name, args) => ({ calls: [{ name, arguments: args }] });
  const after = (pattern, next) => (request) => {
    const text = textOf(request.messages.at(-1).content);
    expect(text).toMatch(pattern);
    return next(pattern.exec(text));
  };
  const runTests = calling('run_shell_command', { command: 'node --test' });
  let file_path;
  const llmClient = scriptedClient([
    runTests,
    after(/adds up.*Exit code: 1/s, () => calling('search_file_content', { pattern: 'function total' })),
    after(/^(.+):1:/, (hit) => {
      file_path = hit[1];
      return calling('read_file', { file_path });
    }),
    after(/^2\t(.*)$/m, ([, line]) =>
      calling('replace', { file_path, old_text: line, new_text: line.replace('-', '+') }),
    ),
    after(/^Edited/, () => runTests),
    after(/pass 1.*Exit code: 0/s, () => 'The test passes.'),
  ]);
  const rules = [{ tool: 'run_shell_command', args: { command: '^node --test$' }, action: 'allow' }];
  const agent = new Agent({
    root,
    llmClient,
    permissionEngine: createPermissionEngine({ root, mode: 'workspace-write', rules }),
    extensions: [capabilitiesExtension({ root, env: { PATH: process.env.PATH } })],
  });

  const { status, error, denials } = await agent.run('Make the test pass.');
  expect({ status, error, denials }).toEqual({ status: 'completed', denials: [] });
  llmClient.assertDone();
  expect(git('diff', '--numstat')).toBe('1\t1\tsrc/cart.mjs\n');
  expect(git('ls-files', '--others')).toBe('');
  await agent.close();
});

describe('two agents on different folders', () => {
  function neighbours() {
    const top = folderWith({ 'a/notes.txt': 'of the first', 'ab/notes.txt': 'of the second' });
    const [root, other] = [join(top, 'a'), join(top, 'ab')];
    symlinkSync(other, join(root, 'link'));
    symlinkSync(join(other, 'unborn'), join(root, 'dangling'));
    return { root, other, ways: ['../ab', other, 'link'] };
  }

  test('each see their own files, at the same time', async () => {
    const { root, other } = neighbours();
    const look = async ({ text }) => [
      await text('read_file', { file_path: 'notes.txt' }),
      await text('search_file_content', { pattern: 'of the' }),
      await text('run_shell_command', { command: 'cat notes.txt' }),
    ];
    expect(await Promise.all([look(agentIn(root)), look(agentIn(other))])).toEqual(
      ['first', 'second'].map((word) =>
        Array(3).fill(expect.stringMatching(`^[^\\n]*\\n?of the ${word}(\\nExit code: 0)?$`)),
      ),
    );
  });

  test.each([
    ['no policy', () => ({})],
    ['an authorize that passes everything', () => ({ authorize: () => true })],
    ['the default rules', (root) => ({ permissionEngine: createPermissionEngine({ root, mode: 'workspace-write' }) })],
  ])("cannot read each other's with %s", async (_name, policy) => {
    const { root, ways } = neighbours();
    const { call } = agentIn(root, {}, { ...policy(root), transport: { confirmTool: () => false } });
    for (const way of ways) {
      for (const [name, args] of [
        ['read_file', { file_path: `${way}/notes.txt` }],
        ['list_directory', { directory_path: way }],
        ['glob', { pattern: '*', directory: way }],
        ['search_file_content', { pattern: 'of the', directory: way }],
      ]) {
        expect(['error', 'denied']).toContain((await call(name, args)).outcome);
      }
    }
  });

  test("cannot write each other's, even when a person approves", async () => {
    const { root, other, ways } = neighbours();
    const { call } = agentIn(root);
    const refused = failure('outside the working directory');
    for (const way of ways) {
      expect(await call('write_file', { file_path: `${way}/new/file`, content: '' })).toMatchObject(refused);
      expect(await call('replace', { file_path: `${way}/notes.txt`, old_text: 'of', new_text: '' })).toMatchObject(
        refused,
      );
      expect(await call('run_shell_command', { command: 'touch new', working_directory: way })).toMatchObject(refused);
    }
    expect(await call('write_file', { file_path: 'dangling', content: '' })).toMatchObject(refused);
    expect([readdirSync(other), textAt(other, 'notes.txt')]).toEqual([['notes.txt'], 'of the second']);
  });

  test.each([
    ['an approval', () => ({ authorize: () => 'ask' })],
    [
      'a rule',
      (root) => ({
        permissionEngine: createPermissionEngine({ root, rules: [{ tool: 'read_file', action: 'allow' }] }),
      }),
    ],
  ])('may read outside with %s', async (_name, policy) => {
    const { root } = neighbours();
    expect(await agentIn(root, {}, policy(root)).text('read_file', { file_path: 'link/notes.txt' })).toBe(
      '1\tof the second',
    );
  });
});

test('a working directory that is reached through a symlink works under both names', async () => {
  const top = folderWith({ 'real/file': 'text' });
  symlinkSync('real', join(top, 'alias'));
  const { text } = agentIn(join(top, 'alias'));
  for (const file_path of ['file', join(top, 'alias/file'), join(top, 'real/file')]) {
    expect(await text('read_file', { file_path })).toBe('1\ttext');
  }
});
