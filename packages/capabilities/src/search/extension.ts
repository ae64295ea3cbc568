import {
  ConfigError,
  checkOptionNames,
  clipText,
  type Extension,
  isRecord,
  type JsonObject,
  type Tool,
  ToolError,
  type ToolSpec,
} from '@reins/core';
import { FILLED_TEXT, parameters } from '../tools/parameters.ts';
import { toolFinder } from './tool-index.ts';

/** Which tools the model must search for. */
export interface ToolSearchOptions {
  /** The names of the tools that the model is offered directly. */
  always?: readonly string[];
  /** A test that picks the tools to search for, by name. All others are offered directly. By default it picks all. */
  only?(name: string): boolean;
}

const MOST_FOUND = 5;
/** In characters. */
const SCHEMA_ROOM = 20_000;
const LONGEST_DESCRIPTION = 1500;
const FIND_PARAMETERS = parameters({ query: { ...FILLED_TEXT, maxLength: 1000 } });
const CALL_PARAMETERS = parameters(
  { name: FILLED_TEXT },
  { arguments: { type: 'object', additionalProperties: true } },
);

/**
 * An extension that offers the model `find_tools` and `call_tool` in place of a long list of tools.
 * The gate, approvals, events and the audit still see each call under the real tool's name.
 *
 * @example
 * new Agent({ llmClient, tools, extensions: [toolSearch({ always: ['getOrder'] })] });
 */
export function toolSearch(options: ToolSearchOptions = {}): Extension {
  checkOptionNames('toolSearch', options, ['always', 'only']);
  const [always, only] = [options.always ?? [], options.only ?? (() => true)];
  if (!Array.isArray(always) || always.some((name) => typeof name !== 'string'))
    throw new ConfigError("toolSearch's always must be a list of tool names.");
  if (typeof only !== 'function') throw new ConfigError("toolSearch's only must be a function of a tool's name.");
  const direct = new Set(always);
  const find = toolFinder();

  return {
    name: 'tool_search',
    toolView(tools, session) {
      const isShown = ({ name }: ToolSpec) => direct.has(name) || !only(name);
      if (session.isChild && tools.every(isShown)) return undefined;
      return {
        shown: tools.filter(isShown).map(({ name }) => name),
        added: [findTool(tools, find), callTool(tools)],
        resolve({ name, arguments: { name: wanted, arguments: given, ...misplaced } }) {
          if (name !== 'call_tool' || Object.keys(misplaced).length) return undefined;
          const [real, args] = [tools.find((tool) => tool.name === wanted), objectIn(given ?? {})];
          return real && args && { name: real.name, arguments: args };
        },
      };
    },
  };
}

/** Some models send an object as JSON text. It is left unread if reading it could round a number. */
function objectIn(value: unknown): JsonObject | undefined {
  try {
    const parsed = typeof value === 'string' && !/[\d.]{16}|\de[+-]?\d{3}/i.test(value) ? JSON.parse(value) : value;
    return isRecord(parsed) ? (parsed as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

function findTool(tools: readonly ToolSpec[], find: ReturnType<typeof toolFinder>): Tool<{ query: string }> {
  return {
    name: 'find_tools',
    description:
      'You have more tools than are listed here. This finds them by a few words about the task, or by exact name, and returns their parameters. Search before you say that something cannot be done.',
    parameters: FIND_PARAMETERS,
    execute({ query }) {
      const named = tools.find(({ name }) => name === query.trim());
      const others = find(tools, query).filter((tool) => tool !== named);
      const found = [...(named ? [named] : []), ...others].slice(0, MOST_FOUND);
      if (!found.length) return 'No tool matches. Try other words.';
      let room = SCHEMA_ROOM;
      return found.map((tool) => {
        const { name, description, parameters } = tool;
        room -= JSON.stringify(parameters).length;
        if (tool === named) return { name, description, parameters };
        const brief = { name, description: clipText(description, LONGEST_DESCRIPTION) };
        return room >= 0 ? { ...brief, parameters } : { ...brief, note: 'Search for this name to get its parameters.' };
      });
    },
  };
}

/** A call that names a tool is resolved to that tool, so this one runs only to say what is wrong. */
function callTool(tools: readonly ToolSpec[]): Tool<{ name: string }> {
  return {
    name: 'call_tool',
    description: 'Calls a tool that find_tools has returned, with arguments that fit its parameters.',
    parameters: CALL_PARAMETERS,
    execute({ name }) {
      throw new ToolError(
        tools.some((tool) => tool.name === name)
          ? 'Nothing was called. Send arguments as an object, not as text.'
          : `There is no tool named ${name}. Use find_tools to get the name.`,
      );
    },
  };
}
