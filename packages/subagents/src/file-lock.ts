import { lstat, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureStateDirectory, errorCode } from '@reins/node-kit';

const RETRY_MS = 10;
/** A save takes milliseconds, so a lock as old as this was left by a process that died. */
const STALE_MS = 5000;

/** Lets one writer at a time, in any process, read and replace the file. It makes the file's folder. */
export async function withFileLock(path: string, work: () => Promise<void>): Promise<void> {
  const lock = `${path}.lock`;
  ensureStateDirectory(dirname(path));
  while (!(await tryToTake(lock))) await sleep(RETRY_MS);
  await work().finally(() => rm(lock, { force: true }));
}

async function tryToTake(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    const held = await lstat(lock).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) await rm(lock, { force: true });
    return false;
  }
}
