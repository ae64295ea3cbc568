import { headOf, type RunResult } from '@reins/core';
import { type BackgroundTask, isActive } from './task-file.ts';

const LONGEST_TITLE = 60;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function counts(turns: number, toolCalls: number, tokens: number, exact: boolean): string {
  return `${counted(turns, 'turn')}, ${counted(toolCalls, 'tool call')}, ${exact ? '' : 'at least '}${counted(tokens, 'token')}`;
}

function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function oneLine(text: string, limit = LONGEST_TITLE): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > limit ? `${headOf(line, limit)}…` : line;
}

/** What the parent's model reads of a foreground child. */
export function runReport(
  name: string,
  { status, reason, error, output, modelCalls, toolCalls, usage, denials }: RunResult,
): string {
  const spent = counts(modelCalls, toolCalls, usage.inputTokens + usage.outputTokens, usage.complete);
  const denied = denials.length > 0 && `Refused to it: ${[...new Set(denials.map((call) => call.name))].join(', ')}.`;
  if (status === 'completed') return paragraphs(output, denied, `[${name}: ${spent}]`);
  return paragraphs(
    `${name} did not finish (${reason}) after ${spent}.`,
    error,
    denied,
    output && `Its text so far:\n${output}`,
  );
}

export function taskLine(task: BackgroundTask): string {
  const elapsed = isActive(task) ? Date.now() - Date.parse(task.createdAt) : task.durationMs;
  return `${task.id}  ${task.status.padEnd(9)}  ${task.agentName}  ${Math.round(elapsed / 1000)} s  ${oneLine(task.task)}`;
}

export function taskCounts({ turns, toolCalls, tokens, usage }: BackgroundTask): string {
  return counts(turns, toolCalls, tokens, usage?.complete ?? true);
}

export function taskHeadline(task: BackgroundTask): string {
  const reason = task.status === 'failed' && task.incompleteReason ? ` (${task.incompleteReason})` : '';
  return `Background agent ${task.id} (${task.agentName}): ${task.status}${reason}, ${taskCounts(task)}.`;
}

export function taskReport(task: BackgroundTask): string {
  const { status, result, error } = task;
  return paragraphs(
    taskHeadline(task),
    error,
    result && (status === 'completed' ? result : `Its text so far:\n${result}`),
  );
}
