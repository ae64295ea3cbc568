import { formatUnits, isAmount, toUnits } from './amounts.ts';
import { decisionOf, type ExplainFailure, failureOf, type RuleDecision } from './decisions.ts';
import { fits, type LimitClaim, type LimitQuery, type LimitStore } from './limit-store.ts';
import type { LimitRule, RuleCall } from './rules.ts';
import { deny } from './verdicts.ts';

/** What one call would take from one limit. */
export interface Charge {
  rule: LimitRule;
  claim: LimitClaim & { max: bigint };
}

export interface Measured {
  charges: Charge[];
  /** The denials of the limits that could not work out an amount or a key. */
  denials: RuleDecision[];
}

export async function measure(
  limits: readonly LimitRule[],
  call: RuleCall,
  explain: ExplainFailure,
): Promise<Measured> {
  const measured: Measured = { charges: [], denials: [] };
  for (const rule of limits) {
    const outcome = await chargeOf(rule, call).catch((error) => failureOf(rule, error, explain));
    if ('claim' in outcome) measured.charges.push(outcome);
    else measured.denials.push(outcome);
  }
  return measured;
}

async function chargeOf(rule: LimitRule, call: RuleCall): Promise<Charge | RuleDecision> {
  const { name, limit } = rule;
  const amount: unknown = limit.amount ? await limit.amount(call) : 1;
  if (!isAmount(amount)) {
    return decisionOf(rule, deny(`The limit "${name}" needs an amount that is a number of 0 or more.`));
  }
  const key: unknown = limit.per ? await limit.per(call) : undefined;
  if (limit.per && !isKey(key)) {
    return decisionOf(rule, deny(`The limit "${name}" cannot tell whose total this call belongs to.`));
  }
  const counter = JSON.stringify(limit.per ? [name, String(key)] : [name]);
  const expiresAt = call.now + limit.windowMs;
  return { rule, claim: { counter, amount: toUnits(amount), max: toUnits(limit.max), expiresAt } };
}

function isKey(key: unknown): boolean {
  return typeof key === 'string' ? key.trim() !== '' : Number.isFinite(key);
}

/** Gives the verdict of each limit that the charges would pass. It reserves nothing. */
export async function checkCharges(
  store: LimitStore,
  charges: readonly Charge[],
  query: LimitQuery,
  explain: ExplainFailure,
): Promise<RuleDecision[]> {
  if (charges.length === 0) return [];
  try {
    const counters = charges.map(({ claim }) => claim.counter);
    const used = await store.used(counters, query);
    return charges.flatMap((charge, index) => verdictAbove(charge, used[index]));
  } catch (error) {
    return storeFailures(charges, error, explain);
  }
}

/**
 * Reserves all of the charges, or none and gives the verdicts that stop the call.
 * A charge is counted even above its limit if the limit is a shadow or `mayExceed` says so.
 */
export async function reserveCharges(
  store: LimitStore,
  charges: readonly Charge[],
  query: LimitQuery,
  mayExceed: (rule: LimitRule) => boolean,
  explain: ExplainFailure,
): Promise<RuleDecision[]> {
  if (charges.length === 0) return [];
  const binds = ({ rule }: Charge) => !rule.shadow && !mayExceed(rule);
  const claims = charges.map((charge) => (binds(charge) ? charge.claim : { ...charge.claim, max: undefined }));
  try {
    const { reserved, used } = await store.reserve(claims, query);
    if (reserved) return [];
    const verdicts = charges.flatMap((charge, index) => (binds(charge) ? verdictAbove(charge, used[index]) : []));
    if (verdicts.length === 0) throw new Error('The limit store refused claims that fit.');
    return verdicts;
  } catch (error) {
    return storeFailures(charges, error, explain);
  }
}

function verdictAbove({ rule, claim }: Charge, used: bigint | undefined): RuleDecision[] {
  if (typeof used !== 'bigint') throw new TypeError('The limit store must give a bigint for each counter.');
  if (fits(claim, used)) return [];
  const [taken, max, wanted] = [used, claim.max, claim.amount].map(formatUnits);
  const reason = `That is over the limit "${rule.name}": ${taken} of ${max} is used, and this call would add ${wanted}.`;
  return [decisionOf(rule, rule.limit.above ?? deny(reason))];
}

function storeFailures(charges: readonly Charge[], error: unknown, explain: ExplainFailure): RuleDecision[] {
  return charges.map(({ rule }) => {
    const summary = `The limit "${rule.name}" could not be checked, because the limit store is unavailable.`;
    return decisionOf(rule, deny(explain(summary, error)));
  });
}
