import type { BuiltinToolName } from '@reins/capabilities';
import { ConfigError, type Extension, type Tool } from '@reins/core';
import type { CreateAgentOptions } from './options.ts';

// Spelt out here, so that choosing among a part's tools does not load the part.
export const CAPABILITY_TOOLS: readonly BuiltinToolName[] = [
  'read_file',
  'write_file',
  'replace',
  'list_directory',
  'glob',
  'search_file_content',
  'run_shell_command',
  'web_fetch',
  'ask_user',
  'todo_write',
];
export const MEMORY_TOOLS = ['save_memory', 'search_memory'];
const OWN_TOOLS = [
  ...CAPABILITY_TOOLS,
  ...MEMORY_TOOLS,
  'activate_skill',
  'check_background_agent',
  'cancel_background_agent',
  'agent_codebase_investigator',
  'agent_generalist',
];

/** Whether one of Reins's own tools is to be offered. */
export type ToolChoice = (name: string) => boolean;

export function chooseTools({
  builtins = true,
  enabledTools,
  disableTools,
  agents = [],
  extraTools = [],
}: CreateAgentOptions): ToolChoice {
  const listed = typeof builtins === 'boolean' ? undefined : builtins;
  const known = [...OWN_TOOLS, ...agents.map((agent) => `agent_${agent?.name}`.replaceAll('-', '_'))];
  for (const [option, names] of Object.entries({ builtins: listed, enabledTools, disableTools })) {
    const isSpared = (name: string) => option === 'enabledTools' && extraTools.some((tool) => tool?.name === name);
    const unknown = names?.find((name) => !known.includes(name) && !isSpared(name));
    if (unknown !== undefined)
      throw new ConfigError(
        `${option} names ${unknown}, which is not a built-in tool. These are: ${known.join(', ')}.`,
      );
  }
  return (name) =>
    builtins !== false &&
    (listed?.includes(name) ?? true) &&
    (enabledTools?.includes(name) ?? true) &&
    !disableTools?.includes(name);
}

export function withChosenTools(extension: Extension, isChosen: ToolChoice): Extension {
  const { tools = [] } = extension;
  const chosen = (offered: readonly Tool[]) => offered.filter(({ name }) => isChosen(name));
  return { ...extension, tools: typeof tools === 'function' ? (session) => chosen(tools(session)) : chosen(tools) };
}
