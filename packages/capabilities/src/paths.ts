import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies under it. It compares names, so resolve symlinks first. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
