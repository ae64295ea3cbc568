import { join, relative } from 'node:path';
import { withoutStalling } from '../limits.ts';
import { slashed } from '../paths.ts';
import type { DirectoryEntry, FileSystem } from '../ports/file-system.ts';
import { meaningOf } from './errors.ts';

const NOISY_FOLDERS = [
  ...['.git', '.hg', '.svn', '.jj', '.reins'],
  ...['node_modules', 'bower_components', '.venv', 'venv', '.tox', '__pycache__', '.mypy_cache', '.pytest_cache'],
  ...['dist', 'build', 'target', '.next', '.nuxt', '.turbo', '.gradle'],
];

export interface Found {
  path: string;
  kind: DirectoryEntry['kind'];
}

/** Version-control, dependency and build folders, but for those that a glob names. */
export function skippedFolders(glob = ''): string[] {
  const named = glob.split(/[/{},()|]/);
  return NOISY_FOLDERS.filter((name) => !named.includes(name));
}

/** For `catch`: one file that has vanished or is locked does not spoil a search. */
export function ignoreUnreadable(error: unknown): undefined {
  if (!meaningOf(error)) throw error;
}

/** The entries of each folder in turn, shallowest first, folders before files. Symlinks are not followed. */
export async function* walk(
  filesystem: FileSystem,
  top: string,
  skip: readonly string[],
  signal: AbortSignal,
  enters = (_folder: string) => true,
) {
  const folders = [top];
  for (const folder of folders) {
    signal.throwIfAborted();
    const listing = filesystem.list(folder);
    const entries = (await (folder === top ? listing : listing.catch(ignoreUnreadable))) ?? [];
    const rank = ({ kind }: DirectoryEntry) => (kind === 'directory' ? 0 : 1);
    entries.sort((left, right) => rank(left) - rank(right) || (left.name < right.name ? -1 : 1));
    for (const { name, kind } of entries) {
      if (kind === 'directory' && !skip.includes(name) && enters(join(folder, name))) folders.push(join(folder, name));
    }
    yield entries.map(({ name, kind }): Found => ({ path: join(folder, name), kind }));
  }
}

/** A filter that keeps the paths under `top` that a glob matches. */
export async function globFilter(glob: string, top: string): Promise<(paths: string[]) => string[]> {
  const { default: picomatch } = await import('picomatch');
  // Parentheses that offer no choice are part of a name, as in `app/(shop)/*.tsx`.
  const escaped = glob.replace(/(?<![@?*+!\\])\(([^()|\\]*)\)/g, '\\($1\\)');
  const matches = withoutStalling('The glob', () => picomatch(escaped, { dot: true, posix: true }));
  return (paths) => withoutStalling('The glob', () => paths.filter((path) => matches(slashed(relative(top, path)))));
}

/** Whether a folder under `top` can hold a match, so that `src/*.ts` does not cost a walk of the whole project. */
export function globReach(glob: string, top: string): (folder: string) => boolean {
  const segments = glob.replace(/^(?:\.\/)+/, '').split('/');
  const firstPattern = segments.findIndex((segment) => !/^[\p{L}\p{N}_ .-]+$/u.test(segment));
  const fixed = firstPattern < 0 ? segments : segments.slice(0, firstPattern);
  const deepest = /\*\*|[!(]/.test(glob) ? Number.POSITIVE_INFINITY : segments.length - 1;
  return (folder) => {
    const names = slashed(relative(top, folder)).split('/');
    return names.length <= deepest && names.every((name, depth) => name === (fixed[depth] ?? name));
  };
}
