import { ConfigError, type PermissionDecision, type PermissionQuery } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { bySession, type EngineSettings } from './decisions.ts';
import { judge } from './judge.ts';
import type { Rule } from './rules.ts';
import {
  type Coverage,
  callCoverage,
  type GrantChoice,
  type GrantStore,
  grantedTo,
  prefixCoverage,
  prefixLabel,
  type SessionGrants,
  toolCoverage,
} from './session-grants.ts';

type Offer = GrantChoice & { grants: Coverage[] };

const asksEveryTime = ({ action, args, domain }: Rule) => action === 'ask' && !args.size && !domain;

/**
 * An allow, if grants for a prefix or a tool cover all that the call would ask about. They answer only the general
 * question: a secret file, a path outside the workspace and a rule on particular arguments still ask.
 * For a shell line that still asks, it gives the ask about the first command that no grant covers.
 */
export async function judgeWithGrants(
  settings: EngineSettings,
  call: PermissionQuery,
  grants: readonly Coverage[],
): Promise<PermissionDecision | undefined> {
  const granted = grantedTo(call.name, grants);
  const hasPrefixes = call.name === TOOL_NAMES.runShellCommand && granted.prefixes.length > 0;
  if (!granted.wholeTool && !hasPrefixes) return undefined;
  const rules = granted.wholeTool ? settings.rules.filter((rule) => !asksEveryTime(rule)) : settings.rules;
  const decision = await judge({ ...settings, rules, granted }, call);
  if (decision?.action === 'allow') return bySession('allow');
  return hasPrefixes && decision?.action === 'ask' ? decision : undefined;
}

async function widerOffer(
  { workspace }: EngineSettings,
  { name, arguments: args = {} }: PermissionQuery,
): Promise<Offer> {
  if (name !== TOOL_NAMES.runShellCommand) {
    const coverage = toolCoverage(name);
    return { ...coverage, grants: [coverage] };
  }
  const { prefixesOf } = await import('./shell/prefixes.ts');
  const prefixes = prefixesOf(String(args.command), workspace.root, workspace.home);
  return { scope: 'prefix', label: prefixLabel(prefixes), grants: prefixes.map(prefixCoverage) };
}

async function offersFor(settings: EngineSettings, call: PermissionQuery): Promise<Offer[]> {
  // Each plan is approved on its own.
  if (call.name === TOOL_NAMES.planFinalize || (await judge(settings, call))?.action === 'deny') return [];
  const same = await callCoverage(settings.workspace, call);
  const wider = await widerOffer(settings, call);
  const isEnough = (await judgeWithGrants(settings, call, wider.grants))?.action === 'allow';
  return [{ ...same, grants: [same] }, ...(isEnough ? [wider] : [])];
}

export function sessionGrants(
  store: GrantStore,
  sessionId: string,
  currentSettings: () => EngineSettings,
): SessionGrants {
  const stored = () => [...(store.of(sessionId)?.values() ?? [])];
  return {
    async choices(call) {
      return (await offersFor(currentSettings(), call)).map(({ scope, label }) => ({ scope, label }));
    },
    async add(call, scope) {
      const offer = (await offersFor(currentSettings(), call)).find((candidate) => candidate.scope === scope);
      if (!offer) throw new ConfigError(`This call of ${call.name} has no grant of the scope ${String(scope)}.`);
      for (const coverage of offer.grants) store.add(sessionId, coverage, 'allow');
    },
    list: () => stored().map(({ id, action, scope, label }) => ({ id, action, scope, label })),
    drop(id) {
      const grant = stored().find((candidate) => candidate.id === id);
      return grant !== undefined && store.of(sessionId)?.delete(grant.key) === true;
    },
    dropAll: () => store.of(sessionId)?.clear(),
  };
}
