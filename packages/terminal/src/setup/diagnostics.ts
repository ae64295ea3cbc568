import type { Agent } from '@reins/core';
import { indent, table, toolTable } from '../display/format.ts';
import { inert } from '../display/inert.ts';

export interface Diagnostics {
  root: string;
  trusted: boolean;
  /** The files that count only when the folder is trusted. */
  projectFiles: readonly string[];
  /** The required model variables that are not set. */
  missing: readonly string[];
  /** Secrets are masked already. */
  settings: readonly { name: string; value: string; source: string }[];
  tools: Agent['tools'];
  commands: readonly string[];
  rules: readonly object[];
  warnings: readonly string[];
}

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
    Tools: toolTable(facts.tools),
    Commands: facts.commands.map((name) => `/${name}`).join(' '),
    Rules: facts.rules.map((rule) => JSON.stringify(rule)).join('\n') || "None of your own. The mode's preset applies.",
    Warnings: facts.warnings.join('\n'),
  };
  const filled = Object.entries(sections).filter(([, body]) => body);
  return inert(filled.map(([title, body]) => `${title}\n${indent(body)}`).join('\n\n'));
}
