import { ConfigError, type Extension, type ExtensionSession, isRecord } from '@reins/core';
import type { BackgroundStore } from './background-store.ts';
import { BUILTIN_AGENTS } from './builtin-agents.ts';
import { agentCommand } from './command.ts';
import { type AgentDefinition, checkDefinition, toolNameOf } from './definitions.ts';
import { SessionTasks } from './session-tasks.ts';
import { agentTool, backgroundTools, type TasksOf } from './tools.ts';

export interface SubagentsOptions {
  /** A later one replaces an earlier one of the same name, or a built-in. */
  agents?: readonly AgentDefinition[];
  /** Adds `codebase-investigator` and `generalist`. */
  builtin?: boolean;
  /** Turns on background tasks. */
  store?: BackgroundStore | null;
}

/** A tool for each sub-agent, and `/agent`. */
export function subagentsExtension({ agents = [], builtin = false, store }: SubagentsOptions = {}): Extension {
  if (!Array.isArray(agents) || !agents.every(isRecord))
    throw new ConfigError('agents must be a list of sub-agent definitions.');
  const given = agents.map((agent) => checkDefinition(agent, `The sub-agent ${JSON.stringify(agent.name)}`));
  const all = builtin ? [...BUILTIN_AGENTS, ...given] : given;
  const definitions = [...new Map(all.map((definition) => [toolNameOf(definition), definition])).values()];

  const sessions = new WeakMap<ExtensionSession, SessionTasks>();
  const tasksIn =
    (background: BackgroundStore): TasksOf =>
    (session) => {
      const tasks = sessions.get(session) ?? new SessionTasks(background, session);
      sessions.set(session, tasks);
      return tasks;
    };
  const tasksOf = store ? tasksIn(store) : undefined;

  return {
    name: 'subagents',
    inherit: 'none',
    tools: [
      ...definitions.map((definition) => agentTool(definition, tasksOf)),
      ...(tasksOf ? backgroundTools(tasksOf) : []),
    ],
    commands: [agentCommand(definitions, tasksOf)],
    onEvent: (event, session) => sessions.get(session)?.observe(event),
    onClear: (session) => sessions.get(session)?.dropNotices(),
    close: (session) => sessions.get(session)?.close(),
  };
}
