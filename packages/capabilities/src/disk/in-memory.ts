import { basename, dirname, resolve } from 'node:path';
import type { FileSystem } from '../ports/file-system.ts';
import { fileError } from './errors.ts';

interface Entry {
  /** A file's bytes, or the names in a folder. */
  content: Uint8Array | Set<string>;
  modifiedAt: number;
}

/** A disk that lives in memory, with no symlinks and no modes. The keys of `files` are absolute paths. */
export function inMemoryFileSystem(files: Readonly<Record<string, string | Uint8Array>> = {}): FileSystem {
  const absolute = (path: string) => resolve('/', path);
  const entries = new Map<string, Entry>();

  function put(path: string, content: Entry['content']): void {
    const parent = dirname(path);
    if (parent !== path) {
      if (!entries.has(parent)) put(parent, new Set());
      namesIn(parent).add(basename(path));
    }
    entries.set(path, { content, modifiedAt: Date.now() });
  }

  function contentOf(path: string): Entry['content'] {
    const entry = entries.get(absolute(path));
    if (!entry) throw fileError('ENOENT', path);
    return entry.content;
  }

  function namesIn(path: string): Set<string> {
    const content = contentOf(path);
    if (!(content instanceof Set)) throw fileError('ENOTDIR', path);
    return content;
  }

  function bytesOf(path: string): Uint8Array {
    const content = contentOf(path);
    if (content instanceof Set) throw fileError('EISDIR', path);
    return content;
  }

  const kindOf = (path: string) => (contentOf(path) instanceof Set ? 'directory' : 'file');

  function store(path: string, data: string | Uint8Array): void {
    if (entries.has(absolute(path)) && kindOf(path) === 'directory') throw fileError('EISDIR', path);
    put(absolute(path), typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data));
  }

  put(absolute('/'), new Set());
  for (const [path, data] of Object.entries(files)) store(path, data);
  return {
    read: async (path, range) => bytesOf(path).slice(range?.offset, range && range.offset + range.length),
    write: async (path, data) => store(path, data),
    async remove(path) {
      if (!entries.has(absolute(path))) return;
      if (kindOf(path) === 'directory') throw fileError('EISDIR', path);
      entries.delete(absolute(path));
      namesIn(dirname(absolute(path))).delete(basename(path));
    },
    list: async (path) => [...namesIn(path)].map((name) => ({ name, kind: kindOf(resolve('/', path, name)) })),
    async stat(path) {
      const entry = entries.get(absolute(path));
      if (!entry) return undefined;
      const { content, modifiedAt } = entry;
      return { kind: kindOf(path), size: content instanceof Set ? 0 : content.length, modifiedAt };
    },
    realPath: async (path) => absolute(path),
  };
}
