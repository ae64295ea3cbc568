import { isAbsolute, relative, sep } from 'node:path';

/**
 * The path from `folder` to `path`, with forward slashes, or `undefined` when it is not under it. The folder itself is `.`.
 * It compares names, so resolve symlinks first.
 */
export function pathWithin(folder: string, path: string): string | undefined {
  const segments = relative(folder, path).split(sep);
  const within = segments.join('/');
  return segments[0] === '..' || isAbsolute(within) ? undefined : within || '.';
}

/** Replaces a leading `~` in a path with the home folder. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}
