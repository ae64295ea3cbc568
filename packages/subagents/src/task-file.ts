import { ConfigError, isRecord, type Usage } from '@reins/core';
import { errorCode, readJsonObject, writeFileAtomic } from '@reins/node-kit';

const STATUSES = ['pending', 'running', 'completed', 'failed', 'cancelled'] as const;

/** The record of one task that a sub-agent runs in the background. */
export interface BackgroundTask {
  /** Its id, of eight hex digits. */
  id: string;
  /** The id of the session that started it. */
  sessionId: string;
  /** The sub-agent's name. */
  agentName: string;
  /** What the sub-agent was asked to do. */
  task: string;
  /** How far it has come. */
  status: (typeof STATUSES)[number];
  /** The final answer, or the text that had arrived by the end. */
  result: string | null;
  /** What went wrong, if anything did. */
  error: string | null;
  /** The run's `reason`, when it did not complete. */
  incompleteReason: string | null;
  /** When it was asked for, in ISO 8601. */
  createdAt: string;
  /** When it started, in ISO 8601. */
  startedAt: string | null;
  /** When it ended, in ISO 8601. */
  finishedAt: string | null;
  /** The model calls that it has made. */
  turns: number;
  /** The tool calls that it has made. */
  toolCalls: number;
  /** The input and output tokens that it has used. */
  tokens: number;
  /** How long it ran, in milliseconds. */
  durationMs: number;
  /** Its usage in full, once it has ended. */
  usage: Usage | null;
  /** The id of the process that runs it. */
  pid: number | null;
  /** The names of the untrusted tools whose results it has seen. It may be left out when there are none. */
  untrusted?: readonly string[];
}

/** Version 2 is for a file with marks of outside text, which a reader of version 1 would drop when it next wrote. */
function versionFor(records: readonly unknown[]): number {
  return records.some((record) => isRecord(record) && record.untrusted) ? 2 : 1;
}

export const BLANK_TASK: Omit<BackgroundTask, 'id'> = {
  sessionId: '',
  agentName: '',
  task: '',
  status: 'pending',
  result: null,
  error: null,
  incompleteReason: null,
  createdAt: '',
  startedAt: null,
  finishedAt: null,
  turns: 0,
  toolCalls: 0,
  tokens: 0,
  durationMs: 0,
  usage: null,
  pid: null,
};

const FIELDS = Object.keys(BLANK_TASK) as (keyof typeof BLANK_TASK)[];
const keyOf = (field: string) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export function isActive({ status }: BackgroundTask): boolean {
  return status === 'pending' || status === 'running';
}

export function untrustedOf({ untrusted = [] }: BackgroundTask): readonly string[] {
  return untrusted;
}

/** Tasks whose process has gone come back as `failed`. A file that cannot be understood is a `ConfigError`. */
export async function readTaskFile(path: string): Promise<BackgroundTask[]> {
  const file = await readJsonObject(path);
  if (!file) return [];
  if (!isRecord(file.tasks) || (file.version !== 1 && file.version !== versionFor(Object.values(file.tasks)))) {
    throw new ConfigError(`${path} is not a task file that this Reins can read.`);
  }
  return Object.entries(file.tasks).map(([id, record]) => {
    const task = isRecord(record) && fromRecord(id, record);
    if (!task) throw new ConfigError(`${path} has a damaged record for the task ${id}.`);
    if (!isActive(task) || runsElsewhere(task.pid)) return task;
    const error = 'Its process ended before it finished. Check what it had changed before you start it again.';
    return { ...task, status: 'failed', error, incompleteReason: 'process_ended' };
  });
}

export async function writeTaskFile(path: string, tasks: readonly BackgroundTask[]): Promise<void> {
  const toRecord = (task: BackgroundTask) => ({
    ...Object.fromEntries(FIELDS.map((field) => [keyOf(field), task[field]])),
    untrusted: task.untrusted?.length ? task.untrusted : undefined,
  });
  const records = Object.fromEntries(tasks.map((task) => [task.id, toRecord(task)]));
  const file = { version: versionFor(Object.values(records)), tasks: records };
  await writeFileAtomic(path, `${JSON.stringify(file, null, 2)}\n`, { mode: 0o600 });
}

function fromRecord(id: string, record: Record<string, unknown>): BackgroundTask | undefined {
  const fields = Object.fromEntries(FIELDS.map((field) => [field, record[keyOf(field)] ?? BLANK_TASK[field]]));
  const { untrusted } = record;
  const task = {
    ...fields,
    id,
    ...(Array.isArray(untrusted) && { untrusted: untrusted.map(String) }),
  } as BackgroundTask;
  const texts = [task.agentName, task.task, task.createdAt, task.result ?? ''];
  return STATUSES.includes(task.status) && texts.every((text) => typeof text === 'string') ? task : undefined;
}

function runsElsewhere(pid: number | null): boolean {
  if (!pid || pid < 0 || pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
