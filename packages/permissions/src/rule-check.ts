import { isRecord, type ToolSpec } from '@reins/core';
import { MCP_TOOL_PREFIX } from '@reins/node-kit';
import type { Rule } from './rules.ts';

/** The names of a tool's arguments, or `undefined` when its schema leaves them open. */
function argumentsOf({ parameters }: ToolSpec): string[] | undefined {
  const { properties, additionalProperties } = parameters;
  const isOpen =
    additionalProperties || ['patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref'].some((key) => key in parameters);
  return isRecord(properties) && !isOpen ? Object.keys(properties) : undefined;
}

/** One warning for each rule that can never match, because no tool that it names has an argument that it tests. */
export function checkRules(rules: readonly Rule[], tools: readonly ToolSpec[], isComplete: boolean): string[] {
  return rules.flatMap((rule) => {
    // A rule on every tool may be meant for one that has yet to arrive.
    if (!isComplete && rule.tool.test(`${MCP_TOOL_PREFIX}server_tool`)) return [];
    const named = tools.filter(({ name }) => rule.tool.test(name));
    const lists = named.map(argumentsOf);
    if (!named.length || lists.includes(undefined)) return [];
    const known = new Set(lists.flat());
    const tested = [...rule.args.keys(), ...(rule.domain ? [rule.domain.argument] : [])];
    const absent = tested.find((argument) => !known.has(argument));
    if (absent === undefined) return [];
    const fault =
      named.length === 1
        ? `${named[0]?.name} has no argument "${absent}". It has ${[...known].join(', ') || 'none'}`
        : `none of the tools that it names has an argument "${absent}"`;
    return `The permission rule "${rule.label}" never matches: ${fault}.`;
  });
}
