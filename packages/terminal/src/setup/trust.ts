import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { ConfigError, errorMessage, isRecord } from '@reins/core';
import { ensureStateDirectory, readJsonObject, writeFileAtomic } from '@reins/node-kit';
import { inert } from '../display/inert.ts';
import type { Confirm, OpenRequest, Stdio } from '../host.ts';
import { yesOrNo } from '../interactive/prompter.ts';

const VERSION = 1;

interface TrustRequest extends Pick<OpenRequest, 'root' | 'warn' | 'confirm'> {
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

/** Whether a folder's own files may count. The user is asked once, and again when any of them is new or has changed. */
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

/** For a question that comes before the interface has started. There is none unless a person is at the terminal. */
export function terminalConfirm({ stdin, stderr }: Stdio = process): Confirm | undefined {
  if (!stdin.isTTY || !stderr.isTTY) return undefined;
  return async (question) => {
    const lines = createInterface({ input: stdin, terminal: false });
    stderr.write(`${inert(question)} [y/n] `);
    try {
      for await (const line of lines) {
        const answer = yesOrNo(question).read(line.trim());
        if (answer !== undefined) return answer;
        stderr.write('Type y or n: ');
      }
      return undefined;
    } finally {
      lines.close();
    }
  };
}
