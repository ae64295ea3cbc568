import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { inMemoryFileSystem, localFileSystem } from '@reins/capabilities';
import { inMemorySessionStore } from '@reins/core';
import { describe, expect, test } from 'vitest';
import { folderWith, textAt } from './folders.ts';
import { agentIn, failure } from './harness.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

describe('read_file', () => {
  const read = (content, args) =>
    agentIn(folderWith({ file: content })).call('read_file', { file_path: 'file', ...args });

  test.each(['one\ntwo\n', 'one\ntwo', '\uFEFFone\r\ntwo\r\n'])('numbers the lines of %j', async (content) => {
    expect((await read(content)).text).toBe('1\tone\n2\ttwo');
  });

  test('pages by 2,000 lines, and names the next offset', async () => {
    const content = 'x\n'.repeat(2001);
    expect((await read(content)).text).toMatch(/\n2000\tx\n.*offset=2001\.\]$/);
    expect((await read(content, { offset: 2001 })).text).toBe('2001\tx');
    expect((await read(content, { offset: 5, limit: 1 })).text).toMatch(/^5\tx\n.*offset=6/);
    expect(await read(content, { offset: 2002 })).toMatchObject(failure('the last line is 2001'));
  });

  test('gives back all of a large file, page by page, with no spill', async () => {
    const lines = Array.from({ length: 500 }, (_, index) => `${index}${'文'.repeat(400)}`);
    const root = folderWith({ file: lines.join('\r\n') });
    const { text } = agentIn(root);
    const seen = [];
    for (let offset = 1; offset; ) {
      const page = await text('read_file', { file_path: 'file', offset });
      seen.push(...Array.from(page.matchAll(/^\d+\t(.*)$/gm), (match) => match[1]));
      offset = Number(/offset=(\d+)/.exec(page)?.[1]);
    }
    expect(seen).toEqual(lines);
    expect(readdirSync(root)).toEqual(['file']);
  });

  test('cuts a long line on a whole character', async () => {
    const { text } = await read(`a${'😀'.repeat(300_000)}\nnext`);
    expect(text).toBe(`1\ta${'😀'.repeat(999)} [… line cut: read the rest with offset=1, column=2000]\n2\tnext`);
  });

  test('knows an image by its bytes, and gives only the size of another binary file', async () => {
    const png = Buffer.from(PNG, 'base64');
    expect((await read(png)).content[1]).toEqual({ type: 'image', mediaType: 'image/png', data: PNG });
    expect(await read(Buffer.concat([png], 4_000_000))).toMatchObject(failure('the limit is'));
    expect((await read('ab\0c')).text).toBe('file is a binary file of 4 bytes.');
    expect((await read('')).text).toContain('empty');
  });

  test.each([
    ['missing', 'does not exist'],
    ['.', 'is a folder'],
    ['pipe', 'not an ordinary file'],
    ['a\0b', 'NUL'],
    ['~/notes', 'not expanded'],
  ])('explains why %j cannot be read', async (file_path, words) => {
    const root = folderWith();
    execFileSync('mkfifo', [join(root, 'pipe')]);
    expect(await agentIn(root).call('read_file', { file_path })).toMatchObject(failure(words));
  });
});

describe('write_file', () => {
  test('creates, overwrites and appends, showing each change to the person first', async () => {
    const [root, previews] = [folderWith(), []];
    const { call } = agentIn(root, {}, { transport: { confirmTool: ({ preview }) => previews.push(preview) > 0 } });
    await call('write_file', { file_path: 'a/b.txt', content: 'one' });
    await call('write_file', { file_path: 'a/b.txt', content: 'two' });
    await call('write_file', { file_path: 'a/b.txt', content: '$&', append: true });
    await call('replace', { file_path: 'a/b.txt', old_text: 'w', new_text: '$`' });
    expect(textAt(root, 'a/b.txt')).toBe('t$`o$&');
    const versions = [null, 'one', 'two', 'two$&', 't$`o$&'];
    const path = join(root, 'a/b.txt');
    expect(previews).toEqual(
      versions.slice(1).map((newText, index) => ({ kind: 'diff', path, oldText: versions[index], newText })),
    );
  });

  test('is refused when nobody says yes', async () => {
    const root = folderWith();
    const { call } = agentIn(root, {}, { transport: { confirmTool: undefined } });
    expect((await call('write_file', { file_path: 'a', content: '' })).outcome).toBe('denied');
    expect(readdirSync(root)).toEqual([]);
  });

  test.each(['locked', 'locked/under', 'folder', '.', 'x'.repeat(300)])(
    'fails on %.12s with a known outcome',
    async (file_path) => {
      const root = folderWith({ locked: 'kept', 'folder/file': '' });
      chmodSync(join(root, 'locked'), 0o444);
      const { outcome, result } = await agentIn(root).call('write_file', { file_path, content: 'new' });
      expect([outcome, result.status, textAt(root, 'locked')]).toEqual(['error', 'completed', 'kept']);
    },
  );

  test.each([
    ['landed', true, false, 'completed'],
    ['lost', false, false, 'write_result_unknown'],
    ['appended', true, true, 'write_result_unknown'],
  ])('after a dropped connection, a write that %s is settled only on proof', async (_name, lands, append, reason) => {
    const disk = inMemoryFileSystem();
    const write = async (path, data) => {
      if (lands) await disk.write(path, data);
      throw Object.assign(new Error('The connection was reset.'), { code: 'ECONNRESET' });
    };
    const { call } = agentIn('/project', { filesystem: { ...disk, write } }, { sessionStore: inMemorySessionStore() });
    expect((await call('write_file', { file_path: 'a', content: 'new', append })).result.reason).toBe(reason);
  });

  test('loses no edit when agents share a file', async () => {
    const root = folderWith();
    const digits = [...'01234567'];
    await Promise.all(
      digits.map((content) => agentIn(root).call('write_file', { file_path: 'a', content, append: true })),
    );
    expect([...textAt(root, 'a')].sort()).toEqual(digits);
  });

  test('leaves the old file or the new one, whole, when its process is killed', async () => {
    const size = 4_000_000;
    for (const changesBeforeKill of [1, 3, 9]) {
      const root = folderWith({ file: 'a'.repeat(size) });
      const script = join(import.meta.dirname, 'programs/keep-writing.ts');
      const child = spawn(process.execPath, ['--conditions=reins-source', script, root, String(size)], {
        stdio: 'inherit',
      });
      let changes = 0;
      const watcher = watch(root, () => ++changes === changesBeforeKill && child.kill('SIGKILL'));
      const [, signal] = await once(child, 'exit');
      watcher.close();
      const bytes = readFileSync(join(root, 'file'));
      expect(signal).toBe('SIGKILL');
      expect(bytes.equals(Buffer.alloc(size, bytes[0]))).toBe(true);
    }
  });
});

test.runIf(process.platform === 'linux')(
  'a confined disk refuses a link that is swapped in after the path was judged',
  async () => {
    const top = folderWith({ 'mine/folder/file': 'mine', 'theirs/file': 'theirs' });
    const root = join(top, 'mine');
    execFileSync('ln', ['-s', join(top, 'theirs'), join(root, 'swapped')]);
    // The tools are told that the link is an ordinary folder, as they would be a moment before a swap.
    const filesystem = { ...localFileSystem({ confineTo: root }), realPath: async (path) => path };
    const { call, text } = agentIn(root, { filesystem });
    expect(await text('search_file_content', { pattern: 'mine' })).toBe('folder/file:1: mine');
    for (const [name, args] of [
      ['read_file', { file_path: 'swapped/file' }],
      ['list_directory', { directory_path: 'swapped' }],
      ['write_file', { file_path: 'swapped/file', content: '' }],
      ['write_file', { file_path: 'swapped/new/file', content: '' }],
    ]) {
      expect(await call(name, args)).toMatchObject(failure('permission is denied'));
    }
    expect([readdirSync(join(top, 'theirs')), textAt(top, 'theirs/file')]).toEqual([['file'], 'theirs']);
  },
);

test('a path that ends in a slash does not become a file', async () => {
  const root = folderWith();
  expect(await agentIn(root).call('write_file', { file_path: 'docs/', content: '' })).toMatchObject(
    failure('names a folder'),
  );
  expect(readdirSync(root)).toEqual([]);
});
