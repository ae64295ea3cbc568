import { constants, mkdir, open, readlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '@reins/node-kit';
import { isInside } from '../paths.ts';
import { fileError } from './errors.ts';
import { realPath } from './real-path.ts';

/** How the local file system gets at a folder, given its real path. */
export interface FolderAccess {
  enter<Result>(folder: string, work: (folder: string) => Promise<Result>): Promise<Result>;
  create(folder: string, mode: number | undefined): Promise<unknown>;
}

export const anyFolder: FolderAccess = {
  enter: (folder, work) => work(folder),
  create: (folder, mode) => mkdir(folder, { recursive: true, mode }),
};

/**
 * Holds a folder open, asks Linux where it really is, and works through the descriptor. A process that swaps the
 * folder for a symlink after its path was judged then gains nothing.
 */
export function foldersInside(boundary: string): FolderAccess {
  let realBoundary: string | undefined;
  const access: FolderAccess = {
    async enter(folder, work) {
      realBoundary ??= await realPath(boundary);
      const handle = await open(folder, constants.O_RDONLY | constants.O_DIRECTORY);
      try {
        const held = `/proc/self/fd/${handle.fd}`;
        if (!isInside(realBoundary, await readlink(held))) throw fileError('EACCES', folder);
        return await work(held);
      } finally {
        await handle.close();
      }
    },
    async create(folder, mode) {
      try {
        await access.enter(folder, async () => {});
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
        await access.create(dirname(folder), mode);
        await access.enter(dirname(folder), (parent) =>
          mkdir(join(parent, basename(folder)), { recursive: true, mode }),
        );
      }
    },
  };
  return access;
}
