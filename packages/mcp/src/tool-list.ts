import { clipText, isRecord, type Tool, ToolError, textOf, tool, toolContent } from '@reins/core';
import type { ServerPlan } from './config.ts';
import type { Connection } from './connection.ts';
import { recordsIn, toolResultContent } from './content.ts';
import { describeFault } from './faults.ts';
import { portableSchema } from './input-schema.ts';
import { toolAlias } from './names.ts';
import type { Caller, Result } from './protocol-client.ts';

export interface ToolOwner {
  name: string;
  /** Every configured server's. */
  serverNames: readonly string[];
  request(method: string, params: Result, caller: Caller): Promise<Result>;
  warn(message: string): void;
}

const MOST_PAGES = 100;
const MOST_TOOLS = 1024;
const MOST_DESCRIPTION_LENGTH = 4000;

/** A server's own descriptions of its tools, by name. They are read leniently, so that one bad tool fails alone. */
export async function fetchToolList(connection: Connection, warn: ToolOwner['warn']): Promise<Map<string, Result>> {
  const listed = new Map<string, Result>();
  const cursors = new Set<string>();
  let params = {};
  while (connection.offers('tools')) {
    const { tools, nextCursor: cursor } = await connection.request('tools/list', params);
    for (const entry of recordsIn(tools)) {
      if (typeof entry.name !== 'string' || !entry.name) warn('A tool with no name is left out.');
      else if (!listed.has(entry.name)) listed.set(entry.name, entry);
    }
    if (typeof cursor !== 'string' || !cursor || listed.size > MOST_TOOLS) break;
    if (cursors.has(cursor) || cursors.add(cursor).size === MOST_PAGES) {
      warn(`Its list of tools repeats a page or runs past ${MOST_PAGES} of them. The rest is left out.`);
      break;
    }
    params = { cursor };
  }
  if (listed.size > MOST_TOOLS) warn(`Only its first ${MOST_TOOLS} tools are used.`);
  return new Map([...listed].slice(0, MOST_TOOLS));
}

function riskOf({ annotations }: Result, trust: boolean): Pick<Tool, 'sideEffect' | 'needsApproval'> {
  const hints = isRecord(annotations) ? annotations : {};
  if (!trust || hints.destructiveHint === true) return { sideEffect: true, needsApproval: true };
  return { sideEffect: hints.readOnlyHint !== true, needsApproval: false };
}

export function buildTools(listed: Map<string, Result>, plan: ServerPlan, owner: ToolOwner): Tool[] {
  const siblings = { servers: owner.serverNames, tools: [...listed.keys()] };
  function build(name: string, entry: Result): Tool {
    if (isRecord(entry.execution) && entry.execution.taskSupport === 'required')
      throw new Error('It runs only as an MCP task.');
    return tool({
      name: toolAlias(owner.name, name, siblings),
      description: clipText(String(entry.description || entry.title || name), MOST_DESCRIPTION_LENGTH),
      parameters: portableSchema(entry.inputSchema),
      ...riskOf(entry, plan.trust),
      untrusted: !plan.trust,
      async execute(args, context) {
        const result = await owner.request('tools/call', { name, arguments: args }, context);
        const content = toolResultContent(result);
        if (result.isError === true) throw new ToolError(textOf(content) || 'The tool failed.');
        return toolContent(content);
      },
    });
  }
  return [...listed].flatMap(([name, entry]) => {
    try {
      return plan.offers(name) ? [build(name, entry)] : [];
    } catch (error) {
      owner.warn(describeFault(`The tool ${name} is left out. ${describeFault(error)}`));
      return [];
    }
  });
}
