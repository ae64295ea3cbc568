import { ConfigError, type PermissionDecision, type PermissionQuery } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { bySession, type Policy } from './decisions.ts';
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
 */
export async function judgeWithGrants(
  policy: Policy,
  call: PermissionQuery,
  grants: readonly Coverage[],
): Promise<PermissionDecision | undefined> {
  const granted = grantedTo(call.name, grants);
  const hasPrefixes = call.name === TOOL_NAMES.runShellCommand && granted.prefixes.length > 0;
  if (!granted.wholeTool && !hasPrefixes) return undefined;
  const rules = granted.wholeTool ? policy.rules.filter((rule) => !asksEveryTime(rule)) : policy.rules;
  const decision = await judge({ ...policy, rules, granted }, call);
  return decision?.action === 'allow' ? bySession('allow') : undefined;
}

async function widerOffer({ workspace }: Policy, { name, arguments: args = {} }: PermissionQuery): Promise<Offer> {
  if (name !== TOOL_NAMES.runShellCommand) {
    const coverage = toolCoverage(name);
    return { ...coverage, grants: [coverage] };
  }
  const { prefixesOf } = await import('./shell/prefixes.ts');
  const prefixes = prefixesOf(String(args.command), workspace.root, workspace.home);
  return { scope: 'prefix', label: prefixLabel(prefixes), grants: prefixes.map(prefixCoverage) };
}

async function offersFor(policy: Policy, call: PermissionQuery): Promise<Offer[]> {
  // Each plan is approved on its own.
  if (call.name === TOOL_NAMES.planFinalize || (await judge(policy, call))?.action === 'deny') return [];
  const same = await callCoverage(policy.workspace, call);
  const wider = await widerOffer(policy, call);
  const isEnough = await judgeWithGrants(policy, call, wider.grants);
  return [{ ...same, grants: [same] }, ...(isEnough ? [wider] : [])];
}

export function sessionGrants(store: GrantStore, sessionId: string, currentPolicy: () => Policy): SessionGrants {
  const stored = () => [...(store.of(sessionId)?.values() ?? [])];
  return {
    async choices(call) {
      return (await offersFor(currentPolicy(), call)).map(({ scope, label }) => ({ scope, label }));
    },
    async add(call, scope) {
      const offer = (await offersFor(currentPolicy(), call)).find((candidate) => candidate.scope === scope);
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
