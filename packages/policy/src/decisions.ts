import { type Awaitable, isRecord, type PermissionDecision } from '@reins/core';
import { type DecidingRule, isLimit, type Rule, type RuleCall } from './rules.ts';
import { deny, isVerdict, type Verdict } from './verdicts.ts';

/** A verdict with the name of the rule that gave it. */
export type RuleDecision = PermissionDecision & { rule: string };

/** Takes the error of a rule or a store, and gives the reason for the denial that follows. */
export type ExplainFailure = (summary: string, error: unknown) => string;

export function decisionOf({ name, shadow }: Rule, verdict: Verdict): RuleDecision {
  return { ...verdict, source: 'policy', rule: name, shadow };
}

export function failureOf(rule: Rule, error: unknown, explain: ExplainFailure): RuleDecision {
  const summary = `The ${isLimit(rule) ? 'limit' : 'rule'} "${rule.name}" could not be checked.`;
  return decisionOf(rule, deny(explain(summary, error)));
}

/** Asks every rule, and gives the verdicts of those that have an opinion. */
export async function askRules(
  rules: readonly DecidingRule[],
  call: RuleCall,
  explain: ExplainFailure,
): Promise<RuleDecision[]> {
  const opinions = rules.map((rule) => askRule(rule, call, explain)).filter((opinion) => opinion !== undefined);
  const decisions = await Promise.all(opinions);
  return decisions.filter((decision) => decision !== undefined);
}

/** Most rules answer at once, and then it makes no promise. */
function askRule(rule: DecidingRule, call: RuleCall, explain: ExplainFailure): Awaitable<RuleDecision | undefined> {
  try {
    const answer = rule.decide(call);
    if (!isThenable(answer)) return toDecision(rule, answer);
    return Promise.resolve(answer)
      .then((verdict) => toDecision(rule, verdict))
      .catch((error) => failureOf(rule, error, explain));
  } catch (error) {
    return failureOf(rule, error, explain);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isRecord(value) && typeof value.then === 'function';
}

function toDecision(rule: DecidingRule, verdict: unknown): RuleDecision | undefined {
  if (verdict === undefined || verdict === false) return undefined;
  if (isVerdict(verdict)) return decisionOf(rule, verdict);
  const got = verdict === null || typeof verdict !== 'object' ? String(verdict) : 'another object';
  throw new TypeError(`A rule must return allow(…), ask(…), deny(…), undefined or false, and it returned ${got}.`);
}
