import { sep } from 'node:path';
import { pathWithin } from '@reins/node-kit';

export function isInside(folder: string, path: string): boolean {
  return pathWithin(folder, path) !== undefined;
}

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
