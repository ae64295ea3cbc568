import { readFile } from 'node:fs/promises';
import { type AgentEvent, ConfigError, errorMessage, isRecord, type ToolSpec } from '@reins/core';
import { redactValue } from '../redact-json.ts';

export const REPLAY_VERSION = 1;

export interface ReplayHeader {
  type: 'header';
  v: number;
  sessionId: string;
  root: string;
  at: string;
}

export interface Prompt {
  system: string;
  tools: readonly ToolSpec[];
}

/** What no event carries. A reader passes over a type that it does not know. */
export type ReplayFact =
  /** It holds until the next one. */
  | ({ type: 'prompt' } & Prompt)
  | { type: 'clear' }
  /** One person's answer to a call that needs several. */
  | { type: 'answer'; callId: string; name: string; approve: boolean; by?: string }
  /** The other untrusted tools whose text a call's result holds, as when a saved output is read back. */
  | { type: 'untrusted'; callId: string; names: readonly string[] };

export type ReplayBody = AgentEvent | ReplayFact;
export type ReplayRecord = ReplayBody & { seq: number; at: string; parentCallId?: string };

export interface Recording {
  header: ReplayHeader;
  records: ReplayRecord[];
}

export function toLine(value: object): string {
  return `${JSON.stringify(value, redactValue)}\n`;
}

/** The value as it would come back from a recording. */
export function asRecorded<Value extends object>(value: Value): Value {
  return JSON.parse(toLine(value));
}

/** What the readers rely on. Records of other types pass unchecked. */
const REQUIRED_FIELDS: Record<string, Record<string, 'string' | 'object'>> = {
  prompt: { system: 'string', tools: 'object' },
  answer: { name: 'string' },
  untrusted: { callId: 'string', names: 'object' },
  turn_begin: { input: 'object' },
  turn_end: { status: 'string', reason: 'string', usage: 'object' },
  model_call_completed: { message: 'object' },
  permission_decision: { callId: 'string', name: 'string', arguments: 'object', outcome: 'string' },
  tool_start: { callId: 'string', name: 'string', arguments: 'object' },
  tool_complete: { callId: 'string', name: 'string', content: 'object' },
};

/** A last line that a crash cut short is left out. Any other damage is a `ConfigError` that names the line. */
export async function readRecording(file: string): Promise<Recording> {
  const bytes = await readFile(file).catch((cause) => {
    throw new ConfigError(`The recording ${file} cannot be read: ${errorMessage(cause)}`, { cause });
  });
  // Not strict UTF-8, since a torn line can end inside a character.
  const lines = new TextDecoder().decode(bytes).split('\n');
  const entries = lines.flatMap((line, index) => (line.trim() ? [{ value: parseLine(line), line: index + 1 }] : []));
  const header = entries.shift()?.value;
  if (header?.type !== 'header') throw new ConfigError(`${file} is not a Reins recording: it begins with no header.`);
  if (header.v !== REPLAY_VERSION) {
    throw new ConfigError(`${file} has format version ${header.v}, and this Reins reads version ${REPLAY_VERSION}.`);
  }
  if (!entries.at(-1)?.value) entries.pop();
  const damaged = entries.find(({ value }) => !value || !hasRequiredFields(value));
  if (damaged) throw new ConfigError(`Line ${damaged.line} of the recording ${file} is damaged.`);
  return { header, records: entries.map(({ value }) => value) } as unknown as Recording;
}

function parseLine(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function hasRequiredFields(record: Record<string, unknown>): boolean {
  const required = Object.entries({ type: 'string', ...REQUIRED_FIELDS[String(record.type)] });
  return required.every(([field, type]) => typeof record[field] === type && record[field] !== null);
}
