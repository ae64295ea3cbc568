import { type Command, ToolError } from '@reins/core';
import type { AgentDefinition } from './definitions.ts';
import { oneLine, taskCounts, taskLine, taskReport } from './reports.ts';
import type { SessionTasks } from './session-tasks.ts';
import { type BackgroundTask, isActive } from './task-file.ts';
import type { TasksOf } from './tools.ts';

const USAGE = 'list | bg [NAME TASK] | dashboard | logs ID | result ID | cancel ID | delete ID';
const NO_TASKS = 'There are no background tasks. /agent bg NAME TASK starts one.';

type TaskAction = (task: BackgroundTask, tasks: SessionTasks) => string | Promise<string>;

const TASK_ACTIONS = new Map<string, TaskAction>([
  ['result', taskReport],
  [
    'logs',
    ({ id }, tasks) =>
      (tasks.logOf(id) ?? ['Its log was kept only while its own session was open.']).join('\n') ||
      'It has done nothing yet.',
  ],
  [
    'cancel',
    async (task, tasks) => {
      if (await tasks.cancel(task.id)) return `Cancelled ${task.id}.`;
      return isActive(task) ? `${task.id} runs in another process. Cancel it there.` : `${task.id} has already ended.`;
    },
  ],
  [
    'delete',
    async ({ id }, { store }) =>
      (await store.delete(id)) ? `Deleted ${id}.` : `${id} is still running. Use /agent cancel ${id} first.`,
  ],
]);

function firstWord(text: string): [word: string, rest: string] {
  const [word = ''] = text.trim().split(/\s/, 1);
  return [word, text.trim().slice(word.length).trim()];
}

export function agentCommand(definitions: readonly AgentDefinition[], tasksOf: TasksOf | undefined): Command {
  return {
    name: 'agent',
    description: 'Lists sub-agents, and manages background tasks',
    usage: USAGE,
    readOnly(args) {
      const [verb, rest] = firstWord(args);
      return verb !== 'bg' || !rest;
    },
    async run(args, session) {
      const [verb, rest] = firstWord(args);
      if (verb === '' || verb === 'list') return listDefinitions(definitions);
      const action = TASK_ACTIONS.get(verb);
      if (!action && verb !== 'bg' && verb !== 'dashboard') return `Use /agent ${USAGE}.`;
      const tasks = tasksOf?.(session);
      if (!tasks) return 'Background tasks are off: this agent was built without a background store.';
      if (verb === 'dashboard') return dashboard(tasks);
      if (!action)
        return rest ? launch(definitions, rest, tasks) : (await tasks.list()).map(taskLine).join('\n') || NO_TASKS;
      if (!rest) return `Use /agent ${verb} ID. /agent bg lists the ids.`;
      const task = await tasks.get(rest);
      return task ? action(task, tasks) : `There is no background task ${oneLine(rest)}. /agent bg lists them.`;
    },
  };
}

function listDefinitions(definitions: readonly AgentDefinition[]): string {
  const entries = definitions.map(({ name, description, tools, disallowedTools, model }) => {
    const exceptions = disallowedTools?.length ? `, except ${disallowedTools.join(', ')}` : '';
    const toolList = (tools ? tools.join(', ') || 'none' : 'all') + exceptions;
    return `${name}: ${oneLine(description, 200)}\n  tools: ${toolList}${model ? `; model: ${model}` : ''}`;
  });
  return entries.join('\n') || 'There are no sub-agents. Define one in .reins/agents/NAME.md.';
}

async function launch(definitions: readonly AgentDefinition[], args: string, tasks: SessionTasks): Promise<string> {
  const [name, task] = firstWord(args);
  const definition = definitions.find((candidate) => candidate.name === name);
  if (!definition) return `There is no sub-agent ${oneLine(name)}. /agent list shows those that there are.`;
  if (!task) return `Say what it should do: /agent bg ${name} TASK`;
  try {
    const id = await tasks.launch(definition, task);
    return `Started ${id}. Follow it with /agent logs ${id}`;
  } catch (error) {
    if (error instanceof ToolError) return error.message;
    throw error;
  }
}

async function dashboard(tasks: SessionTasks): Promise<string> {
  const all = await tasks.list();
  if (all.length === 0) return NO_TASKS;
  const totals = [...Map.groupBy(all, (task) => task.status)].map(([status, group]) => `${group.length} ${status}`);
  const rows = all.map((task) => {
    const latest = isActive(task) && tasks.logOf(task.id)?.at(-1);
    return `${taskLine(task)}\n  ${taskCounts(task)}${latest ? `\n  ${latest}` : ''}`;
  });
  const cap = tasks.store.maxConcurrent;
  return [`${totals.join(', ')}${cap ? ` (at most ${cap} at once)` : ''}`, ...rows].join('\n');
}
