import { isRecord, nearestName, type ToolSpec } from '@reins/core';
import { counterpartOf, MCP_TOOL_PREFIX } from '@reins/node-kit';
import type { Rule } from './rules.ts';

/** The names of a tool's arguments, or `undefined` when its schema leaves them open. */
function argumentsOf({ parameters }: ToolSpec): string[] | undefined {
  const { properties, additionalProperties } = parameters;
  const isOpen =
    additionalProperties || ['patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref'].some((key) => key in parameters);
  return isRecord(properties) && !isOpen ? Object.keys(properties) : undefined;
}

/** A rule may well name a tool that this agent lacks, so only a name that looks like a slip gets a warning. */
function misspelling({ label, written }: Rule, tools: readonly ToolSpec[], isComplete: boolean): string[] {
  if (!/^[\w-]+$/.test(written) || (!isComplete && written.startsWith(MCP_TOOL_PREFIX))) return [];
  const names = tools.map(({ name }) => name);
  const meant = names.find((name) => name === counterpartOf(written)) ?? nearestName(written, names);
  return meant
    ? [`The permission rule "${label}" never matches: there is no tool ${written}. Did you mean ${meant}?`]
    : [];
}

/** One warning for each rule that can never match, because its tool's name or one of its arguments is misspelt. */
export function checkRules(rules: readonly Rule[], tools: readonly ToolSpec[], isComplete: boolean): string[] {
  return rules.flatMap((rule) => {
    // A rule on every tool may be meant for one that has yet to arrive.
    if (!isComplete && rule.tool.test(`${MCP_TOOL_PREFIX}server_tool`)) return [];
    const named = tools.filter(({ name }) => rule.tool.test(name));
    if (!named.length) return misspelling(rule, tools, isComplete);
    const lists = named.map(argumentsOf);
    if (lists.includes(undefined)) return [];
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
