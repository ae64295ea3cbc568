import type { Agent, JsonObject } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import type { Permissions } from '../host.ts';
import { indent, oneLine, table } from './format.ts';

type Tools = Agent['tools'];

/** The engine judges these tools by their arguments, so it is asked about an ordinary call of each. Nothing is run. */
const ORDINARY_CALLS = new Map<string, { args: JsonObject; remark?: string }>([
  [TOOL_NAMES.readFile, { args: { file_path: 'notes.txt' }, remark: 'for ordinary files in the project' }],
  [TOOL_NAMES.writeFile, { args: { file_path: 'notes.txt' }, remark: 'for ordinary files in the project' }],
  [TOOL_NAMES.replace, { args: { file_path: 'notes.txt' }, remark: 'for ordinary files in the project' }],
  [TOOL_NAMES.runShellCommand, { args: { command: './build' }, remark: 'for a command that may change something' }],
  [TOOL_NAMES.webFetch, { args: { url: 'https://example.com/' } }],
]);

/** The first sentence, which says what the tool is for. The rest is advice for the model. */
const purposeOf = (description: string) => oneLine(description.trim().split(/(?<=[.。])\s+(?=\S)|\n/)[0] ?? '', 70);

export function toolTable(tools: Tools): string {
  const rows = tools.map((tool) => [tool.name, tool.sideEffect ? 'write' : 'read', purposeOf(tool.description)]);
  return table(rows) || 'There are no tools.';
}

/** The policy rules that bind each tool, and the writes that none binds. */
export function ruleTable(tools: Tools): string {
  const bound = tools.flatMap(({ name, rules }) => (rules?.length ? [[name, rules.join(', ')]] : []));
  const unbound = tools.filter(({ sideEffect, rules }) => sideEffect && !rules?.length).map(({ name }) => name);
  return [table(bound), unbound.length && `Writes with no rule: ${unbound.join(', ')}`].filter(Boolean).join('\n');
}

async function expectation(tool: Tools[number], permissions: Permissions | undefined, sessionId: string) {
  const { name, sideEffect, needsApproval, rules } = tool;
  const { args = {}, remark } = ORDINARY_CALLS.get(name) ?? {};
  const action = (await permissions?.decide({ name, arguments: args, sideEffect, needsApproval, sessionId }))?.action;
  const qualified = (words: string) => (remark && permissions ? `${words}, ${remark}` : words);
  if (action === 'deny') return qualified('is refused');
  if (action === 'ask') return qualified('asks');
  if (rules?.length) return 'its rules decide';
  if (permissions?.hasAuthorize) return "the project's authorize decides";
  if (permissions?.asksUnlessAllowed && sideEffect) return 'asks';
  if (!action && needsApproval) return 'asks';
  return sideEffect ? qualified('runs unasked') : undefined;
}

/** The tools, what will ask, and their rules. */
export async function describeTools({ tools, sessionId }: Agent, permissions: Permissions | undefined) {
  const expected = await Promise.all(tools.map((tool) => expectation(tool, permissions, sessionId)));
  const rows = tools.flatMap(({ name }, index) => (expected[index] ? [[name, expected[index]]] : []));
  const hasRules = tools.some(({ rules }) => rules?.length);
  return [
    toolTable(tools),
    rows.length && `What will ask\n${indent(table(rows))}`,
    hasRules && `Policy rules\n${indent(ruleTable(tools))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
