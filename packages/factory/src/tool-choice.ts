import type { BuiltinToolName } from '@reins/capabilities';
import { ConfigError, type Extension, type Tool } from '@reins/core';
import { agentToolName, TOOL_NAMES } from '@reins/node-kit';
import type { CreateAgentOptions } from './options.ts';

// Listed here, so that choosing among a part's tools does not load the part.
export const CAPABILITY_TOOLS: readonly BuiltinToolName[] = [
  TOOL_NAMES.readFile,
  TOOL_NAMES.writeFile,
  TOOL_NAMES.replace,
  TOOL_NAMES.listDirectory,
  TOOL_NAMES.glob,
  TOOL_NAMES.searchFileContent,
  TOOL_NAMES.runShellCommand,
  TOOL_NAMES.webFetch,
  TOOL_NAMES.askUser,
  TOOL_NAMES.todoWrite,
];
export const MEMORY_TOOLS = [TOOL_NAMES.saveMemory, TOOL_NAMES.searchMemory];
const OWN_TOOLS = [
  ...CAPABILITY_TOOLS,
  ...MEMORY_TOOLS,
  TOOL_NAMES.activateSkill,
  TOOL_NAMES.checkBackgroundAgent,
  TOOL_NAMES.cancelBackgroundAgent,
  ...['codebase-investigator', 'generalist'].map(agentToolName),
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
  const known = [...OWN_TOOLS, ...agents.map((agent) => agentToolName(agent?.name))];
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
