import { join } from 'node:path';
import type { Awaitable } from '@reins/core';
import { type ContractCase, ensure, ensureEqual, ensureRejects } from '@reins/core/testing';
import { errorCode } from '@reins/node-kit';
import type { FileSystem, SearchQuery } from '../ports/file-system.ts';

/** What the contract kit needs in order to test a file system. */
export interface FileSystemFixture {
  /** Gives a file system, and the real path of a folder on it that no other case uses. */
  open(): Awaitable<{ filesystem: FileSystem; directory: string }>;
  /** Makes a symlink. Give it if the file system has symlinks, and their cases are added. */
  symlink?(target: string, path: string): Promise<void>;
  /** The functions that read and set permission bits. Give them if the file system has modes. */
  modes?: {
    /** Reads the mode of a file. */
    get(path: string): Promise<number>;
    /** Sets the mode of a file. */
    set(path: string, mode: number): Promise<void>;
  };
}

type Checks = Record<string, (filesystem: FileSystem, at: (name: string) => string) => Promise<void>>;

const textAt = async (filesystem: FileSystem, path: string) => new TextDecoder().decode(await filesystem.read(path));

async function ensureFails(work: () => unknown, code: string, subject: string): Promise<void> {
  ensureEqual(errorCode(await ensureRejects(work, subject)), code, `the error code of ${subject}`);
}

/** The cases that every `FileSystem` must pass. */
export function fileSystemContract({ open, symlink, modes }: FileSystemFixture): ContractCase[] {
  const checks = { ...BASICS, ...(symlink && linkChecks(symlink)), ...(modes && modeChecks(modes)) };
  return Object.entries(checks).map(([name, check]) => ({
    name,
    async run() {
      const { filesystem, directory } = await open();
      await check(filesystem, (path) => join(directory, path));
    },
  }));
}

const BASICS: Checks = {
  async 'keeps every byte, and creates missing folders'(filesystem, at) {
    const bytes = Array.from({ length: 256 }, (_, byte) => byte);
    await filesystem.write(at('a/b/bytes'), Uint8Array.from(bytes));
    await filesystem.write(at('a/naïve 文.txt'), 'é\r\n');
    ensureEqual([...(await filesystem.read(at('a/b/bytes')))], bytes, 'the bytes');
    ensureEqual([...(await filesystem.read(at('a/naïve 文.txt')))], [0xc3, 0xa9, 13, 10], 'text, as UTF-8');
  },
  async 'shares no buffer with its caller'(filesystem, at) {
    const given = Buffer.from('abc');
    await filesystem.write(at('file'), given);
    given.fill(0);
    (await filesystem.read(at('file'))).fill(0);
    ensureEqual(await textAt(filesystem, at('file')), 'abc', 'the file');
  },
  async 'reads a range, short at the end'(filesystem, at) {
    await filesystem.write(at('file'), Uint8Array.of(0, 1, 2, 3, 4));
    const range = async (offset: number, length: number) => [
      ...(await filesystem.read(at('file'), { offset, length })),
    ];
    ensureEqual([await range(1, 2), await range(3, 9), await range(9, 9)], [[1, 2], [3, 4], []], 'the ranges');
  },
  async 'replaces a file atomically'(filesystem, at) {
    const versions = ['a'.repeat(1_000_000), 'b'.repeat(600_000)] as const;
    await filesystem.write(at('file'), versions[0]);
    let isWriting = true;
    async function write(): Promise<void> {
      for (let round = 1; round <= 5; round++) await filesystem.write(at('file'), versions[round % 2] as string);
    }
    async function watch(): Promise<void> {
      while (isWriting)
        ensure(versions.includes(await textAt(filesystem, at('file'))), 'a reader sees one whole version');
    }
    const written = write().finally(() => {
      isWriting = false;
    });
    await Promise.all([watch(), watch(), watch()]).finally(() => written);
    ensure((await textAt(filesystem, at('file'))) === versions[1], 'the last write stands');
    ensureEqual((await filesystem.list(at('.'))).length, 1, 'the number of files left');
  },
  async 'lists, describes and removes'(filesystem, at) {
    await filesystem.write(at('folder/inner'), '');
    await filesystem.write(at('.file'), 'é');
    const entries = async () => (await filesystem.list(at('.'))).map(({ name, kind }) => `${name} ${kind}`).sort();
    ensureEqual(await entries(), ['.file file', 'folder directory'], 'the entries');
    const info = await filesystem.stat(at('.file'));
    ensureEqual([info?.kind, info?.size], ['file', 2], 'the kind and the size in bytes');
    ensure(Math.abs((info?.modifiedAt ?? 0) - Date.now()) < 3_600_000, 'modifiedAt is in milliseconds since the epoch');
    ensureEqual((await filesystem.stat(at('.')))?.kind, 'directory', "a folder's kind");
    await filesystem.remove(at('.file'));
    await filesystem.remove(at('.file'));
    ensureEqual(await entries(), ['folder directory'], 'the entries after a removal');
    ensureEqual(await filesystem.stat(at('.file')), undefined, 'the stat of a missing file');
  },
  async 'fails with POSIX codes'(filesystem, at) {
    await filesystem.write(at('folder/file'), 'kept');
    await ensureFails(() => filesystem.read(at('missing')), 'ENOENT', 'reading a missing file');
    await ensureFails(() => filesystem.list(at('missing')), 'ENOENT', 'listing a missing folder');
    await ensureFails(() => filesystem.read(at('folder')), 'EISDIR', 'reading a folder');
    await ensureFails(() => filesystem.write(at('folder'), ''), 'EISDIR', 'writing over a folder');
    await ensureFails(() => filesystem.list(at('folder/file')), 'ENOTDIR', 'listing a file');
    await ensureRejects(() => filesystem.write(at('folder/file/under'), ''), 'writing under a file');
    ensureEqual(await textAt(filesystem, at('folder/file')), 'kept', 'the file');
  },
  async 'resolves a path that does not exist yet'(filesystem, at) {
    ensureEqual(await filesystem.realPath(at('new/deep/file')), at('new/deep/file'), 'the real path');
  },
  async 'searches only what the query selects, if it has a search'(filesystem, at) {
    if (!filesystem.search) return;
    const files = { '.a': 'x\r\nneedle\r\n', secret: 'needle', binary: 'needle\0', 'skipped/b': 'needle' };
    for (const [name, text] of Object.entries(files)) await filesystem.write(at(name), text);
    const query: SearchQuery = {
      ...{ path: at('.'), pattern: '^NEED.E$', regex: true, caseSensitive: false, skip: ['skipped'], limit: 9 },
      select: async (paths) => paths.filter((path) => path !== at('secret')),
      signal: new AbortController().signal,
    };
    ensureEqual(await filesystem.search(query), [{ path: at('.a'), line: 2, text: 'needle' }], 'the hits');
  },
};

function linkChecks(symlink: NonNullable<FileSystemFixture['symlink']>): Checks {
  return {
    async 'writes through a symlink, which stays one'(filesystem, at) {
      await filesystem.write(at('target'), 'old');
      await symlink('target', at('link'));
      await filesystem.write(at('link'), 'new');
      ensureEqual(await textAt(filesystem, at('target')), 'new', 'the target');
      ensureEqual(
        (await filesystem.list(at('.'))).find(({ name }) => name === 'link')?.kind,
        'symlink',
        "the link's kind",
      );
    },
    async 'resolves symlinks, dangling ones too'(filesystem, at) {
      await filesystem.write(at('far/away/file'), '');
      await symlink(at('far/away'), at('near'));
      await symlink('near/../unborn', at('dangling'));
      await symlink('loop', at('loop'));
      ensureEqual(await filesystem.realPath(at('near/new/file')), at('far/away/new/file'), 'a new path under a link');
      ensureEqual(await filesystem.realPath(at('dangling')), at('far/unborn'), 'where a dangling link leads');
      await ensureFails(() => filesystem.realPath(at('loop')), 'ELOOP', 'resolving a loop');
    },
  };
}

function modeChecks(modes: NonNullable<FileSystemFixture['modes']>): Checks {
  const bitsOf = async (path: string) => ((await modes.get(path)) & 0o777).toString(8);
  return {
    async 'keeps the mode of a file that it replaces'(filesystem, at) {
      await filesystem.write(at('script'), 'old');
      await modes.set(at('script'), 0o770);
      await filesystem.write(at('script'), 'new');
      ensureEqual(await bitsOf(at('script')), '770', 'the mode');
    },
    async 'refuses a read-only file'(filesystem, at) {
      await filesystem.write(at('locked'), 'old');
      await modes.set(at('locked'), 0o444);
      await ensureFails(() => filesystem.write(at('locked'), 'new'), 'EACCES', 'writing a read-only file');
      ensureEqual(await textAt(filesystem, at('locked')), 'old', 'the file');
    },
    async 'makes private files and folders'(filesystem, at) {
      await filesystem.write(at('state/file'), '', { private: true });
      ensureEqual([await bitsOf(at('state')), await bitsOf(at('state/file'))], ['700', '600'], 'the modes');
    },
  };
}
