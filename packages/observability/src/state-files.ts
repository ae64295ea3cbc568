import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ensureStateDirectory, errorCode } from '@reins/node-kit';

// A cloned repository can hold a symlink where a state file belongs.
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW;

/** Opens a private file for appending, and makes its folder if need be. The caller closes it. */
export function openForAppend(path: string): number {
  try {
    return openSync(path, APPEND, 0o600);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    ensureStateDirectory(dirname(path));
    return openSync(path, APPEND, 0o600);
  }
}

/** Synchronous, so that lines keep their order, survive the process, and leave no handle open. */
export function appendText(path: string, text: string): void {
  const file = openForAppend(path);
  try {
    writeFileSync(file, text);
  } finally {
    closeSync(file);
  }
}

export interface StateFile {
  name: string;
  path: string;
  size: number;
  modifiedAt: number;
}

/** The `.jsonl` files in a folder, newest first. */
export async function listJsonlFiles(directory: string): Promise<StateFile[]> {
  const names = await readdir(directory).catch(ifMissing([]));
  const files: StateFile[] = [];
  for (const name of names.filter((candidate) => candidate.endsWith('.jsonl'))) {
    const path = join(directory, name);
    const stats = await lstat(path).catch(ifMissing(undefined));
    if (stats?.isFile()) files.push({ name, path, size: stats.size, modifiedAt: stats.mtimeMs });
  }
  return files.sort((a, b) => b.modifiedAt - a.modifiedAt || b.name.localeCompare(a.name));
}

/** Deletes the oldest files. A folder that is a symlink may lead to someone else's files, and is left alone. */
export async function pruneJsonlFiles(directory: string, maxFiles: number, maxAgeMs = Infinity): Promise<void> {
  const stats = await lstat(directory).catch(ifMissing(undefined));
  if (!stats?.isDirectory()) return;
  const oldest = Date.now() - maxAgeMs;
  for (const [rank, file] of (await listJsonlFiles(directory)).entries()) {
    if (rank >= maxFiles || file.modifiedAt < oldest) await rm(file.path, { force: true });
  }
}

function ifMissing<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (errorCode(error) !== 'ENOENT') throw error;
    return fallback;
  };
}
