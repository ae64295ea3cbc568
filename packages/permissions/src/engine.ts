import { homedir } from 'node:os';
import {
  ConfigError,
  checkOptionNames,
  errorMessage,
  type PermissionDecision,
  type PermissionEngine,
  type PermissionMode,
  type PermissionQuery,
} from '@reins/core';
import { readUserRules } from './config.ts';
import { byMode, byPreset, byRule, fullAccess, type Policy } from './decisions.ts';
import { judgeFetch, privateHostTest } from './fetch.ts';
import { FILE_TOOLS, judgeFileTool } from './files.ts';
import { compileRules, matches, type PermissionRule } from './rules.ts';
import { SessionAnswers } from './session-answers.ts';
import { type RealPath, Workspace } from './workspace.ts';

export interface PermissionEngineOptions {
  /** The working directory. */
  root: string;
  /** Defaults to `workspace-write`. */
  mode?: PermissionMode;
  rules?: readonly PermissionRule[];
  /** Instead of `rules`: the folder that holds `permissions.json`, or the home folder above it. */
  userRoot?: string;
  /** For an injected disk. With it, the engine never looks at the local one. */
  realPath?: RealPath;
  /** Ranges that `web_fetch` may be asked about although they are private. */
  allowCidrs?: readonly string[];
  /** What `~` stands for. Defaults to the user's home folder. */
  home?: string;
}

export interface RuleEngine extends PermissionEngine {
  decide(call: PermissionQuery): Promise<PermissionDecision | undefined>;
  readonly mode: PermissionMode;
  setMode(mode: PermissionMode): void;
  remember(call: PermissionQuery, action: 'allow' | 'deny'): Promise<void>;
}

const OPTIONS = ['root', 'mode', 'rules', 'userRoot', 'realPath', 'allowCidrs', 'home'];
const MODES = ['read-only', 'workspace-write', 'full-access', 'plan'];
const KNOWN_WRITES = new Set(['write_file', 'replace', 'run_shell_command', 'save_memory', 'plan_save']);
const KNOWN_READS = new Set(['web_fetch', 'ask_user', 'todo_write', 'activate_skill', 'search_memory']);

export function createPermissionEngine(options: PermissionEngineOptions): RuleEngine {
  checkOptions(options);
  const { root, userRoot, realPath, allowCidrs = [], home = homedir() } = options;
  const given = userRoot === undefined ? (options.rules ?? []) : readUserRules(userRoot);
  const rules = compileRules(given, 'The rules option');
  const workspace = new Workspace(root, home, realPath);
  const isPrivateHost = privateHostTest(allowCidrs);
  const answers = new SessionAnswers(workspace);
  let policy: Policy = { mode: checkMode(options.mode ?? 'workspace-write'), rules, workspace };

  return {
    get mode() {
      return policy.mode;
    },
    setMode(mode) {
      policy = { ...policy, mode: checkMode(mode) };
    },
    async decide(call) {
      try {
        const decision = await judge(policy, call, isPrivateHost);
        if (decision?.action === 'deny' || !answers.hasAny(call)) return decision;
        const action = await answers.get(call);
        if (!action) return decision;
        const reason = `The user ${action === 'allow' ? 'allowed' : 'refused'} this for the rest of the session.`;
        return { action, source: 'session', rule: 'remembered', reason };
      } catch (error) {
        return byPreset('deny', 'not-judged', `The call could not be judged: ${errorMessage(error)}`);
      }
    },
    async remember(call, action) {
      // Each plan is approved on its own.
      if (call.name !== 'plan_finalize') await answers.set(call, action);
    },
  };
}

function checkOptions(options: PermissionEngineOptions): void {
  if (typeof options?.root !== 'string' || !options.root) {
    throw new ConfigError('createPermissionEngine needs root, the working directory.');
  }
  checkOptionNames('createPermissionEngine', options, OPTIONS);
  if (options.rules !== undefined && options.userRoot !== undefined) {
    throw new ConfigError('Give createPermissionEngine either rules or userRoot, not both.');
  }
}

function checkMode(mode: PermissionMode): PermissionMode {
  if (MODES.includes(mode)) return mode;
  throw new ConfigError(`${JSON.stringify(mode)} is not a permission mode. The modes are ${MODES.join(', ')}.`);
}

/** A caller that does not say is taken to mean a write, unless the tool is one of Reins's own reads. */
function hasSideEffect({ name, sideEffect }: PermissionQuery): boolean {
  return KNOWN_WRITES.has(name) || (sideEffect ?? !(FILE_TOOLS.has(name) || KNOWN_READS.has(name)));
}

function judge(policy: Policy, call: PermissionQuery, isPrivateHost: (host: string) => boolean) {
  const { name, arguments: args = {} } = call;
  const { mode, rules } = policy;
  if (name === 'run_shell_command' && typeof args.command === 'string') {
    return import('./shell/judge.ts').then(({ judgeShell }) => judgeShell(policy, args.command, args));
  }
  const isPlanStep = mode === 'plan' && (name === 'plan_save' || name === 'plan_finalize');
  if ((mode === 'read-only' || mode === 'plan') && !isPlanStep && hasSideEffect(call)) {
    return byMode(mode, `${name} has side effects.`);
  }
  const access = FILE_TOOLS.get(name);
  const path = access && (args[access.argument] ?? (access.maybeFolder ? '.' : undefined));
  if (access && typeof path === 'string') return judgeFileTool(policy, access, path, args);
  if (name === 'web_fetch' && typeof args.url === 'string') return judgeFetch(policy, args.url, args, isPrivateHost);

  const rule = rules.find((rule) => rule.tool.test(name) && matches(rule, args));
  if (isPlanStep && name === 'plan_finalize' && rule?.action !== 'deny') {
    return byPreset('ask', 'plan-approval', 'Approving this plan ends plan mode, and the work begins.');
  }
  if (rule) return byRule(rule, name);
  if (isPlanStep) return byPreset('allow', 'plan-draft', 'plan mode allows saving the plan.');
  return mode === 'full-access' ? fullAccess() : undefined;
}
