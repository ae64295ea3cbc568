import { randomUUID } from 'node:crypto';
import { open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/**
 * Replaces a file so that after a crash it holds the old content or the new, whole. The folder must exist, and a
 * symlink at `path` is replaced, so resolve it first.
 */
export async function writeFileAtomic(
  path: string,
  data: string | Uint8Array,
  {
    mode,
  }: {
    /** The file's exact permissions. When it is left out, the umask decides. */
    mode?: number;
  } = {},
) {
  const draft = join(dirname(path), `.reins-${randomUUID()}.tmp`);
  const file = await open(draft, 'wx', mode);
  try {
    try {
      if (mode !== undefined) await file.chmod(mode);
      await file.writeFile(data);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
