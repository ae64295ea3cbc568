import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ToolError } from '@reins/core';
import { ensureStateDirectory, errorCode, writeFileAtomic } from '@reins/node-kit';
import { Workspace } from '../workspace.ts';

/** As much of a disk as the plan needs. A `FileSystem` from `@reins/capabilities` is one. */
export interface PlanFileSystem {
  /** Reads a file. It rejects with the code `ENOENT` for a missing one. */
  read(path: string): Promise<Uint8Array | string>;
  /** Writes a file, and creates missing folders. */
  write(path: string, data: string): Promise<void>;
  /** Resolves symlinks. It is needed wherever `write` follows them. */
  realPath?(path: string): Promise<string>;
}

export const PLAN_PATH = '.reins/plan.md';

export function localPlanFiles(root: string): PlanFileSystem {
  const workspace = new Workspace(root, root);
  return {
    read: (path) => readFile(path),
    realPath: (path) => workspace.real(path),
    async write(path, data) {
      ensureStateDirectory(dirname(path));
      await writeFileAtomic(path, data);
    },
  };
}

/** Writes the plan, and keeps the draft that it replaces. */
export async function writePlan(files: PlanFileSystem, root: string, content: string): Promise<void> {
  const path = await unlinkedPath(files, root, PLAN_PATH);
  const old = await files.read(path).then(
    (data) => (typeof data === 'string' ? data : new TextDecoder().decode(data)),
    (error) => (errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error)),
  );
  if (old === content) return;
  if (old) {
    const name = `${new Date().toISOString().replace(/[:.]/g, '-')}-${await draftIdOf(old)}.md`;
    await files.write(await unlinkedPath(files, root, `.reins/plan-history/${name}`), old);
  }
  await files.write(path, content);
}

export async function draftIdOf(content: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', Buffer.from(content));
  return Buffer.from(digest, 0, 4).toString('hex');
}

/** Nobody is asked before a plan is saved, so a link in a cloned project must not steer it to another file. */
async function unlinkedPath(files: PlanFileSystem, root: string, relative: string): Promise<string> {
  const path = join(root, relative);
  if (!files.realPath || (await files.realPath(path)) === join(await files.realPath(root), relative)) return path;
  throw new ToolError(`${relative} leads through a symbolic link. Remove the link to save a plan.`);
}
