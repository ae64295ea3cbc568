import type { Agent } from '@reins/core';
import { indent, table, toolTable } from '../display/format.ts';
import { inert } from '../display/inert.ts';

export interface Diagnostics {
  root: string;
  trust: string;
  modelConfigured: boolean;
  /** Secrets are masked already. */
  settings: readonly { name: string; value: unknown; source: string }[];
  tools: Agent['tools'];
  commands: readonly string[];
  rules: readonly object[];
  warnings: readonly string[];
}

export function formatDiagnostics(facts: Diagnostics): string {
  const shown = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? 'not set'));
  const sections = {
    Project: table([
      ['root', facts.root],
      ['trust', facts.trust],
      ['model', facts.modelConfigured ? 'configured (not called)' : 'not configured'],
    ]),
    Settings: table(facts.settings.map(({ name, value, source }) => [name, shown(value), source])),
    Tools: toolTable(facts.tools),
    Commands: facts.commands.map((name) => `/${name}`).join(' '),
    Rules: facts.rules.map(shown).join('\n') || "None of your own. The mode's preset applies.",
    Warnings: facts.warnings.join('\n'),
  };
  const filled = Object.entries(sections).filter(([, body]) => body);
  return inert(filled.map(([title, body]) => `${title}\n${indent(body)}`).join('\n\n'));
}
