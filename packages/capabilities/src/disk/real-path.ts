import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { fileError, ignoreMissing } from './errors.ts';

const MOST_LINKS = 40;

/** Like `realpath`, but it also says where a file that does not exist would be created. */
export function realPath(path: string): Promise<string> {
  let links = 0;
  async function follow(path: string): Promise<string> {
    const existing = await realpath(path).catch(ignoreMissing);
    if (existing !== undefined || dirname(path) === path) return existing ?? path;
    const parent = await follow(dirname(path));
    const place = join(parent, basename(path));
    const target = await readlink(place).catch(() => undefined);
    if (target === undefined) return place;
    if (++links > MOST_LINKS) throw fileError('ELOOP', path);
    // Not `join`: a `..` in the target counts from wherever the links before it lead.
    return follow(isAbsolute(target) ? target : parent + sep + target);
  }
  return follow(path);
}
