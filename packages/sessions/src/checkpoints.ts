import { randomBytes } from 'node:crypto';
import { readdir, realpath, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Agent, ConfigError, isRecord, type Logger, ReinsError, redact, type Usage } from '@reins/core';
import { ensureStateDirectory, errorCode, readJsonObject, writeFileAtomic } from '@reins/node-kit';

/** A saved summary of a session. It holds no transcript, approval or call. */
export interface Checkpoint {
  /** Its id. Ids sort by time. */
  id: string;
  /** The real path of the project that it belongs to. */
  root: string;
  /** When it was saved, in epoch milliseconds. */
  createdAt: number;
  /** The model's summary, with secrets redacted. */
  summary: string;
  /** What the session had used by then. */
  usage: Usage;
  /** The untrusted tools whose results the conversation had seen. */
  untrusted?: readonly string[];
}

/** The checkpoints of one project. */
export interface CheckpointStore {
  /** Asks the agent's model for a summary, and keeps that. The session is left as it was. */
  save(agent: Pick<Agent, 'root' | 'summarize'>): Promise<Checkpoint>;
  /** Lists this project's checkpoints, newest first. A file that cannot be read is logged and left out. */
  list(): Promise<Checkpoint[]>;
  /** Replaces the agent's context with the summary. `id` defaults to `latest`. */
  restore(agent: Pick<Agent, 'root' | 'restore'>, id?: string): Promise<Checkpoint>;
  /** Erases a checkpoint. */
  delete(id: string): Promise<void>;
}

interface CheckpointOptions {
  /** The folder for the files. Several projects may share it. */
  directory: string;
  /** The project's folder. */
  root: string;
  /** Where a file that cannot be read is reported. */
  logger?: Logger;
}

const VERSION = 1;
const ID = /^\d{8}-\d{6}-\d{3}[0-9a-f]{4}$/;
const COUNTS = ['inputTokens', 'outputTokens', 'reasoningTokens', 'cacheReadTokens', 'cacheWriteTokens'];

/** Opens the summary checkpoints of the project at `root`: one JSON file each in `directory`, which projects may share. */
export function createCheckpointStore(options: CheckpointOptions): CheckpointStore {
  const [directory, root] = [resolve(options.directory), resolve(options.root)];
  const fileOf = (id: string) => join(directory, `${id}.json`);
  let lastSavedAt = 0;

  async function idsNewestFirst(): Promise<string[]> {
    const names = await readdir(directory).catch(whenMissing([]));
    const ids = names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
    return ids
      .filter((id) => ID.test(id))
      .sort()
      .reverse();
  }

  async function read(id: string): Promise<Checkpoint> {
    const stored = ID.test(id) ? await readJsonObject(fileOf(id)) : undefined;
    if (!stored) throw new ReinsError('checkpoint_not_found', `There is no checkpoint ${id} in ${directory}.`);
    return parseCheckpoint(stored, id, fileOf(id));
  }

  /** An unreadable file is an error here: passing over it would restore an older state in silence. */
  async function latest(): Promise<Checkpoint> {
    for (const id of await idsNewestFirst()) {
      const checkpoint = await read(id);
      if (checkpoint.root === (await realRoot(root))) return checkpoint;
    }
    throw new ReinsError('checkpoint_not_found', `No checkpoint has been saved for the project ${root}.`);
  }

  async function requireThisProject(subject: string, itsRoot: string): Promise<void> {
    if ((await realRoot(itsRoot)) === (await realRoot(root))) return;
    throw new ReinsError('checkpoint_wrong_project', `${subject} belongs to the project ${itsRoot}, not to ${root}.`);
  }

  async function readOwn(id: string): Promise<Checkpoint> {
    const checkpoint = await read(id);
    await requireThisProject(`Checkpoint ${id}`, checkpoint.root);
    return checkpoint;
  }

  return {
    async save(agent) {
      await requireThisProject('The agent', agent.root ?? root);
      const { summary, usage, untrusted } = await agent.summarize();
      const createdAt = Math.max(Date.now(), lastSavedAt + 1);
      lastSavedAt = createdAt;
      const checkpoint = {
        id: idAt(createdAt),
        root: await realRoot(root),
        createdAt,
        summary: redact(summary),
        usage,
        ...(untrusted && { untrusted }),
      };
      ensureStateDirectory(directory);
      const json = JSON.stringify({ version: VERSION, ...checkpoint }, null, 2);
      await writeFileAtomic(fileOf(checkpoint.id), `${json}\n`, { mode: 0o600 });
      return checkpoint;
    },

    async list() {
      const [ids, ownRoot] = await Promise.all([idsNewestFirst(), realRoot(root)]);
      const checkpoints: Checkpoint[] = [];
      for (const id of ids) {
        const checkpoint = await read(id).catch((error) => options.logger?.warn(error.message));
        if (checkpoint?.root === ownRoot) checkpoints.push(checkpoint);
      }
      return checkpoints;
    },

    async restore(agent, id = 'latest') {
      await requireThisProject('The agent', agent.root ?? root);
      const checkpoint = id === 'latest' ? await latest() : await readOwn(id);
      await agent.restore({ summary: checkpoint.summary, usage: checkpoint.usage, untrusted: checkpoint.untrusted });
      return checkpoint;
    },

    async delete(id) {
      await readOwn(id);
      await rm(fileOf(id), { force: true });
    },
  };
}

/** Ids sort by time: `20260131-093000-123` and four random digits. */
function idAt(time: number): string {
  const digits = new Date(time).toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return digits + randomBytes(2).toString('hex');
}

function realRoot(path: string): Promise<string> {
  return realpath(path).catch(whenMissing(resolve(path)));
}

function whenMissing<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (errorCode(error) === 'ENOENT') return fallback;
    throw error;
  };
}

function parseCheckpoint(stored: Record<string, unknown>, id: string, file: string): Checkpoint {
  const { version, root, createdAt, summary, usage, untrusted } = stored;
  if (typeof version === 'number' && version > VERSION) {
    throw new ConfigError(
      `${file} was written by a newer Reins (format version ${version}). Upgrade Reins to open it.`,
    );
  }
  const invalid = (field: string) => new ConfigError(`${file} is not a checkpoint: "${field}" is missing or invalid.`);
  if (version !== VERSION) throw invalid('version');
  if (typeof root !== 'string' || !root) throw invalid('root');
  if (typeof createdAt !== 'number') throw invalid('createdAt');
  if (typeof summary !== 'string' || !summary.trim()) throw invalid('summary');
  if (!isUsage(usage)) throw invalid('usage');
  if (untrusted === undefined) return { id, root, createdAt, summary, usage };
  if (!Array.isArray(untrusted) || untrusted.some((name) => typeof name !== 'string')) throw invalid('untrusted');
  return { id, root, createdAt, summary, usage, untrusted };
}

function isUsage(value: unknown): value is Usage {
  if (!isRecord(value) || !isRecord(value.byModel) || typeof value.complete !== 'boolean') return false;
  return [value, ...Object.values(value.byModel)].every(
    (counts) => isRecord(counts) && COUNTS.every((name) => typeof counts[name] === 'number' && counts[name] >= 0),
  );
}
