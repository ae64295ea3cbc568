import type { Agent } from '@reins/core';
import { indent, table } from '../display/format.ts';
import { inert } from '../display/inert.ts';
import { ruleTable, toolTable } from '../display/tool-list.ts';

/** The facts that `reins --diagnostics` shows. */
export interface Diagnostics {
  /** The project's folder. */
  root: string;
  /** Whether the folder is trusted. */
  trusted: boolean;
  /** The files that count only when the folder is trusted. */
  projectFiles: readonly string[];
  /** The files that the agent's instructions come from, such as `AGENTS.md`. */
  instructionFiles?: readonly string[];
  /** The required model variables that are not set. */
  missing: readonly string[];
  /** Each setting, and where it came from. Secrets must be masked already. */
  settings: readonly {
    /** The setting's name. */
    name: string;
    /** Its value, as text. */
    value: string;
    /** The variable, file or option that set it. */
    source: string;
  }[];
  /** The agent's tools, with the policy rules that bind each. */
  tools: Agent['tools'];
  /** The names of the agent's commands. */
  commands: readonly string[];
  /** The user's permission rules. */
  rules: readonly object[];
  /** The warnings about what was skipped or ignored. */
  warnings: readonly string[];
}

/** Formats the diagnostics as text that is safe to print. */
export function formatDiagnostics(facts: Diagnostics): string {
  const files = facts.projectFiles.join(', ');
  const sections = {
    Project: table([
      ['root', facts.root],
      ['trust', files ? `${facts.trusted ? 'trusted' : 'not trusted'}: ${files}` : 'no file here needs it'],
      [
        'model',
        facts.missing.length ? `not configured: set ${facts.missing.join(', ')}` : 'configured, and not called',
      ],
    ]),
    Settings: table(facts.settings.map(({ name, value, source }) => [name, value, source])),
    Instructions: facts.instructionFiles?.join('\n') ?? '',
    Tools: toolTable(facts.tools),
    'Policy rules': ruleTable(facts.tools),
    Commands: facts.commands.map((name) => `/${name}`).join(' '),
    Rules: facts.rules.map((rule) => JSON.stringify(rule)).join('\n') || "None of your own. The mode's preset applies.",
    Warnings: facts.warnings.join('\n'),
  };
  const filled = Object.entries(sections).filter(([, body]) => body);
  return inert(filled.map(([title, body]) => `${title}\n${indent(body)}`).join('\n\n'));
}
