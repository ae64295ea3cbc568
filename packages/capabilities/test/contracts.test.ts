import { chmod, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { capabilitiesExtension, inMemoryFileSystem, localFileSystem, localShell } from '@reins/capabilities';
import { fileSystemContract, shellExecutorContract } from '@reins/capabilities/testing';
import { toolSearch } from '@reins/capabilities/tool-search';
import { extensionContract } from '@reins/core/testing';
import { describe, expect, test } from 'vitest';
import { folderWith } from './folders.ts';

const onDisk = (make) =>
  fileSystemContract({
    open() {
      const directory = folderWith();
      return { filesystem: make(directory), directory };
    },
    symlink,
    modes: { get: async (path) => (await stat(path)).mode, set: chmod },
  });
const shellCases = (shell) => shellExecutorContract({ open: () => ({ shell, directory: folderWith() }) });

describe.each(
  Object.entries({
    'the local disk': onDisk(() => localFileSystem()),
    ...(process.platform === 'linux' && { 'a confined disk': onDisk((confineTo) => localFileSystem({ confineTo })) }),
    'the in-memory disk': fileSystemContract({
      open: () => ({ filesystem: inMemoryFileSystem(), directory: '/project' }),
    }),
    'the local shell': shellCases(localShell()),
    'the built-in tools': extensionContract(() => capabilitiesExtension({ root: folderWith() })),
    'tool search': extensionContract(() => toolSearch()),
  }),
)('%s', (_name, cases) => {
  for (const { name, run } of cases) test(name, run);
});

describe('the kits catch', () => {
  const [disk, shell] = [localFileSystem(), localShell()];
  const runCase = (cases, words) => cases.find(({ name }) => name.includes(words)).run();

  test.each([
    ['atomically', { write: (path, data) => writeFile(path, data) }],
    ['dangling', { realPath: async (path) => resolve(path) }],
    ['a range', { read: (path) => disk.read(path) }],
    ['read-only', { write: (path, data) => disk.remove(path).then(() => disk.write(path, data)) }],
    ['query selects', { search: (query) => disk.search({ ...query, select: async (paths) => paths }) }],
  ])('a disk that fails at "%s"', async (words, fault) => {
    await expect(
      runCase(
        onDisk(() => ({ ...disk, ...fault })),
        words,
      ),
    ).rejects.toThrow('Contract broken');
  });

  test.each([
    ['environment', (request) => ({ env: { HOME: '/inherited', ...request.env } })],
    ['directory', (request) => ({ directory: dirname(request.directory) })],
    ['timeout', () => ({ command: 'true', timeoutMs: undefined })],
  ])('a shell that fails at "%s"', async (words, change) => {
    const broken = { ...shell, run: (request) => shell.run({ ...request, ...change(request) }) };
    await expect(runCase(shellCases(broken), words)).rejects.toThrow('Contract broken');
  });
});

test('the local disk and shell refuse an option that they would not obey', () => {
  expect(() => localFileSystem({ root: '/project' })).toThrow('{ confineTo }');
  expect(() => localShell('/bin/dash')).toThrow('{ path }');
});
