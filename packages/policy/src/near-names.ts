import { distance } from 'fastest-levenshtein';
import type { Rule } from './rules.ts';

const simplified = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, '');

/**
 * Finds the tool names in rules that look like mistakes. A name that is merely absent is no mistake, because agents
 * with different tools can share a policy.
 */
export function nearNameWarnings(rules: readonly Rule[], toolNames: readonly string[]): string[] {
  return rules.flatMap(({ name, tools }) => {
    if (tools === '*') return [];
    return tools.flatMap((wanted) => {
      if (toolNames.includes(wanted)) return [];
      const meant = toolNames.find((actual) => !tools.includes(actual) && isNear(wanted, actual));
      return meant
        ? `The rule "${name}" names the tool ${wanted}, which this agent does not have. Did you mean ${meant}?`
        : [];
    });
  });
}

function isNear(wanted: string, actual: string): boolean {
  // An MCP tool's name begins with its server's.
  if (actual.endsWith(`__${wanted}`)) return true;
  const plain = simplified(wanted);
  return distance(plain, simplified(actual)) <= (plain.length > 4 ? 2 : 1);
}
