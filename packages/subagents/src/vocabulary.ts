import { MCP_TOOL_PREFIX, TOOL_NAMES } from '@reins/node-kit';

export type Note = (text: string) => void;

/** Reins's tools under the names that other agents give them, in lower case. */
const COUNTERPARTS = new Map<string, string>([
  ['read', TOOL_NAMES.readFile],
  ['write', TOOL_NAMES.writeFile],
  ['edit', TOOL_NAMES.replace],
  ['multiedit', TOOL_NAMES.replace],
  ['ls', TOOL_NAMES.listDirectory],
  ['glob', TOOL_NAMES.glob],
  ['grep', TOOL_NAMES.searchFileContent],
  ['bash', TOOL_NAMES.runShellCommand],
  ['webfetch', TOOL_NAMES.webFetch],
  ['askuserquestion', TOOL_NAMES.askUser],
  ['todowrite', TOOL_NAMES.todoWrite],
  ['skill', TOOL_NAMES.activateSkill],
]);
const OWN_TOOLS: readonly string[] = Object.values(TOOL_NAMES);
const MODEL_FAMILY = /^(?:opus|opusplan|sonnet|haiku|fable|best|fast)(?:\[1m\])?$/i;
/** A name, with the restriction that may follow it in brackets: `Bash(git diff:*)`. */
const LIST_ITEM = /[^\s,(]+(?:\([^()]*\))?/g;

/** A file's `model`, or `undefined` for the parent's. */
export function translateModel(model: unknown, note: Note): unknown {
  if (model === null || model === 'inherit' || model === 'default') return undefined;
  if (typeof model !== 'string' || !MODEL_FAMILY.test(model)) return model;
  note(`"model: ${model}" is another agent's short name, so the parent's model is used. Give the model's full name.`);
  return undefined;
}

/** A file's `tools` under Reins's names, or `undefined` for all. A value that is no list is left for the check. */
export function translateTools(tools: unknown, hostTools: readonly string[] | undefined, note: Note): unknown {
  const names = typeof tools === 'string' || tools === null ? (tools?.match(LIST_ITEM) ?? []) : tools;
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string')) return names;
  if (names.includes('*')) return undefined;
  return [...new Set(names.flatMap((name) => translateTool(name, hostTools, note) ?? []))];
}

function translateTool(name: string, hostTools: readonly string[] | undefined, note: Note): string | undefined {
  if (OWN_TOOLS.includes(name) || hostTools?.includes(name)) return name;
  const [, server, tool] = /^mcp__([^*]+?)__([^*]+)$/.exec(name) ?? [];
  if (tool) return `${MCP_TOOL_PREFIX}${server}_${tool}`.replace(/\W/g, '_');
  if (/^mcp__|[*(]/.test(name)) {
    // The whole tool in its place would be more than the file's author allowed.
    note(`The tool "${name}" is left out, since a list takes only whole names. Limit a tool with permission rules.`);
    return undefined;
  }
  // Without the host's list, a name in lower case may be one of the host's tools.
  if (name.startsWith(MCP_TOOL_PREFIX) || (!hostTools && !/^[A-Z]/.test(name))) return name;
  const counterpart = COUNTERPARTS.get(name.toLowerCase());
  if (!counterpart) note(`Reins has no tool like "${name}", so the sub-agent works without it.`);
  return counterpart ?? name;
}
