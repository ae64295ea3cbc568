import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { ConfigError, errorMessage, isRecord } from '@reins/core';
import { ensureStateDirectory, readJsonObject, writeFileAtomic } from '@reins/node-kit';
import type { OpenRequest } from '../host.ts';

const VERSION = 1;

/** The folder to judge, and the ways to ask and to warn. */
interface TrustRequest extends Pick<OpenRequest, 'root' | 'warn' | 'confirm'> {
  /** The user's home folder. Answers are stored in its `.reins/trusted.json`. */
  home: string;
  /** The files that count only in a trusted folder. */
  files: readonly string[];
}

async function readAnswers(path: string): Promise<Record<string, unknown>> {
  const { version, folders } = (await readJsonObject(path)) ?? { version: VERSION, folders: {} };
  if (version === VERSION && isRecord(folders)) return folders;
  throw new ConfigError(`${path} is not a trust file of version ${VERSION}. Upgrade Reins, or delete the file.`);
}

async function recordAnswer(path: string, root: string, answer: object): Promise<void> {
  const folders = { ...(await readAnswers(path)), [root]: answer };
  ensureStateDirectory(dirname(path));
  await writeFileAtomic(path, `${JSON.stringify({ version: VERSION, folders }, null, 2)}\n`, { mode: 0o600 });
}

async function digestsOf(root: string, files: readonly string[]): Promise<Record<string, string>> {
  const digest = async (file: string) =>
    createHash('sha256')
      .update(await readFile(file))
      .digest('hex');
  return Object.fromEntries(await Promise.all(files.map(async (file) => [relative(root, file), await digest(file)])));
}

/** Says whether a folder's own settings may count. The user is asked once, and again when a file is new or changed. */
export async function isFolderTrusted({ root, home, files, confirm, warn }: TrustRequest): Promise<boolean> {
  if (!files.length) return false;
  const path = join(home, '.reins', 'trusted.json');
  const report = (error: unknown) => void warn(errorMessage(error));
  const digests = await digestsOf(root, files).catch(report);
  if (!digests) return false;
  const names = Object.keys(digests).join(', ');
  const known = (await readAnswers(path).catch(report))?.[root];
  const seen = isRecord(known) && isRecord(known.files) ? known.files : undefined;
  const unchanged = Object.entries(digests).every(([name, digest]) => seen?.[name] === digest);

  let trusted = isRecord(known) && unchanged ? known.trusted === true : undefined;
  if (trusted === undefined) {
    trusted = await confirm?.(
      `${root} has settings of its own${seen ? ', changed since you were last asked' : ''}: ${names}\n` +
        'They can start programs, loosen permissions, and send your keys and prompts elsewhere. Trust them?',
    );
    if (trusted !== undefined) await recordAnswer(path, root, { trusted, files: digests }).catch(report);
  }
  if (!trusted) warn(`This folder is not trusted, so these do not count: ${names}. To use them, pass --trust.`);
  return trusted === true;
}
