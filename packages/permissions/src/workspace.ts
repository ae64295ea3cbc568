import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Awaitable } from '@reins/core';
import { errorCode, pathWithin } from '@reins/node-kit';

/** Resolves symlinks. For a path that does not exist it may give `undefined`, or throw with the code `ENOENT`. */
export type RealPath = (path: string) => Awaitable<string | undefined>;

export interface Place {
  /** Absolute, with symlinks as they were written. */
  written: string;
  real: string;
  /** The real path from the real root, with forward slashes; `undefined` outside the workspace. */
  inside: string | undefined;
}

export const LONGEST_PATH = 4096;
const MOST_LINKS = 40;
const NOT_THERE: readonly unknown[] = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'EACCES'];

export class Workspace {
  readonly root: string;
  readonly home: string;
  /** False for an injected disk, whose folders cannot be listed from here. */
  readonly isLocal: boolean;
  readonly #realPath: RealPath;
  #realRoot: string | undefined;

  constructor(root: string, home: string, realPath?: RealPath) {
    this.root = resolve(root);
    this.home = resolve(home);
    this.isLocal = !realPath;
    // A search asks about every file it finds, and the thread pool would cost more than the call.
    this.#realPath = realPath ?? ((path) => realpathSync.native(path));
  }

  async realRoot(): Promise<string> {
    this.#realRoot ??= await this.real(this.root);
    return this.#realRoot;
  }

  /** Resolves as much of an absolute path as exists. A dangling link counts as its target, which a write would create. */
  async real(path: string, linksLeft = MOST_LINKS): Promise<string> {
    try {
      const real = await this.#realPath(path);
      if (real !== undefined) return real;
    } catch (error) {
      if (!NOT_THERE.includes(errorCode(error))) throw error;
    }
    if (dirname(path) === path) return path;
    const parent = await this.real(dirname(path), linksLeft);
    const missing = join(parent, basename(path));
    const target = this.isLocal ? linkTarget(missing) : undefined;
    if (target === undefined) return missing;
    if (linksLeft === 0) throw new Error(`${path} leads through too many links.`);
    return this.real(isAbsolute(target) ? target : parent + sep + target, linksLeft - 1);
  }

  /** Where a path may lead. `link/..` has two readings: libraries fold it away, and the kernel follows the link first. */
  async locate(path: string, from = this.root): Promise<[Place, ...Place[]]> {
    if (path.length > LONGEST_PATH) throw new Error(`A path is longer than ${LONGEST_PATH} characters.`);
    const written = resolve(from, path);
    const folded = await this.placeOfReal(await this.real(written), written);
    if (!path.split(/[\\/]/).includes('..')) return [folded];
    const followed = await this.placeOfReal(await this.real(isAbsolute(path) ? path : from + sep + path), written);
    return followed.real === folded.real ? [folded] : [folded, followed];
  }

  async placeOfReal(real: string, written = real): Promise<Place> {
    return { written, real, inside: pathWithin(await this.realRoot(), real) };
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
