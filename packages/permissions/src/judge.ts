import type { PermissionDecision, PermissionQuery } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { byMode, byPreset, byRule, bySession, type EngineSettings, fullAccess } from './decisions.ts';
import { judgeFetch } from './fetch.ts';
import { FILE_TOOLS, judgeFileTool } from './files.ts';
import { matches } from './rules.ts';

const { writeFile, replace, runShellCommand, saveMemory, planSave, planFinalize } = TOOL_NAMES;
const { webFetch, askUser, todoWrite, activateSkill, searchMemory } = TOOL_NAMES;
const KNOWN_WRITES = new Set<string>([writeFile, replace, runShellCommand, saveMemory, planSave]);
const KNOWN_READS = new Set<string>([webFetch, askUser, todoWrite, activateSkill, searchMemory]);

/** A caller that does not say is taken to mean a write, unless the tool is one of Reins's own reads. */
function hasSideEffect({ name, sideEffect }: PermissionQuery): boolean {
  return KNOWN_WRITES.has(name) || (sideEffect ?? !(FILE_TOOLS.has(name) || KNOWN_READS.has(name)));
}

/** What the mode, the rules and the presets say about a call. */
export function judge(
  settings: EngineSettings,
  call: PermissionQuery,
): PermissionDecision | undefined | Promise<PermissionDecision> {
  const { name, arguments: args = {} } = call;
  const { mode, rules } = settings;
  if (name === runShellCommand && typeof args.command === 'string') {
    return import('./shell/judge.ts').then(({ judgeShell }) => judgeShell(settings, args.command, args));
  }
  const isPlanStep = mode === 'plan' && (name === planSave || name === planFinalize);
  if ((mode === 'read-only' || mode === 'plan') && !isPlanStep && hasSideEffect(call)) {
    return byMode(mode, `${name} has side effects.`);
  }
  const access = FILE_TOOLS.get(name);
  const path = access && (args[access.argument] ?? (access.maybeFolder ? '.' : undefined));
  if (access && typeof path === 'string') return judgeFileTool(settings, access, path, args);
  if (name === webFetch && typeof args.url === 'string') return judgeFetch(settings, args.url, args);

  const rule = rules.find((rule) => rule.tool.test(name) && matches(rule, args));
  if (isPlanStep && name === planFinalize && rule?.action !== 'deny') {
    return byPreset('ask', 'plan-approval', 'Approving this plan ends plan mode, and the work begins.');
  }
  if (rule) return byRule(rule, name);
  if (isPlanStep) return byPreset('allow', 'plan-draft', 'plan mode allows saving the plan.');
  if (mode === 'full-access') return fullAccess();
  return settings.granted?.wholeTool ? bySession('allow') : undefined;
}
