import { ConfigError, isRecord, type Usage } from '@reins/core';
import { errorCode, readJsonObject, writeFileAtomic } from '@reins/node-kit';

const STATUSES = ['pending', 'running', 'completed', 'failed', 'cancelled'] as const;

export interface BackgroundTask {
  /** Eight hex digits. */
  id: string;
  sessionId: string;
  agentName: string;
  task: string;
  status: (typeof STATUSES)[number];
  /** The final answer, or the text that had arrived by the end. */
  result: string | null;
  error: string | null;
  /** The run's `reason`, when it did not complete. */
  incompleteReason: string | null;
  /** ISO 8601. */
  createdAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  turns: number;
  toolCalls: number;
  tokens: number;
  durationMs: number;
  usage: Usage | null;
  /** The process that runs it. */
  pid: number | null;
}

const TASK_FILE_VERSION = 1;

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

/** Tasks whose process has gone come back as `failed`. A file that cannot be understood is a `ConfigError`. */
export async function readTaskFile(path: string): Promise<BackgroundTask[]> {
  const file = await readJsonObject(path);
  if (!file) return [];
  if (file.version !== TASK_FILE_VERSION || !isRecord(file.tasks)) {
    throw new ConfigError(`${path} is not a task file of version ${TASK_FILE_VERSION}.`);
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
  const toRecord = (task: BackgroundTask) => Object.fromEntries(FIELDS.map((field) => [keyOf(field), task[field]]));
  const file = {
    version: TASK_FILE_VERSION,
    tasks: Object.fromEntries(tasks.map((task) => [task.id, toRecord(task)])),
  };

  await writeFileAtomic(path, `${JSON.stringify(file, null, 2)}\n`, { mode: 0o600 });
}

function fromRecord(id: string, record: Record<string, unknown>): BackgroundTask | undefined {
  const fields = Object.fromEntries(FIELDS.map((field) => [field, record[keyOf(field)] ?? BLANK_TASK[field]]));
  const task = { ...fields, id } as BackgroundTask;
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
