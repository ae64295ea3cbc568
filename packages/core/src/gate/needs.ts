import { sameJson } from '../json.ts';
import type { Need } from '../ports/permission-engine.ts';
import type { DetailedDecision } from '../ports/transport.ts';
import type { ApprovalAnswer, PendingApproval } from '../result.ts';
import { requesterOf } from '../session/waits.ts';

/** What decides whose yes counts. */
export type Terms = Pick<
  PendingApproval,
  'arguments' | 'context' | 'needs' | 'answers' | 'notRequester' | 'editors' | 'revision'
>;
type Person = Pick<DetailedDecision, 'roles'>;

/** Needs for one role merge to the largest count. */
export function mergeNeeds(needs: readonly Need[]): Need[] {
  const counts = new Map<string | undefined, number>();
  for (const { role, count } of needs) counts.set(role, Math.max(count, counts.get(role) ?? 0));
  return Array.from(counts, ([role, count]) => (role === undefined ? { count } : { role, count }));
}

const fits = ({ roles = [] }: Person, { role }: Need) => role === undefined || roles.includes(role);

/** How many of the needed places these people can fill, each of them taking one. Somebody may have two of the roles. */
function placesFilled(needs: readonly Need[], people: readonly Person[]): number {
  const holders = needs.map((): Person[] => []);
  const place = (person: Person, tried: Set<Need>): boolean =>
    needs.some((need, index) => {
      if (tried.has(need) || !fits(person, need)) return false;
      tried.add(need);
      const held = holders[index] as Person[];
      const free = held.length < need.count ? held.length : held.findIndex((other) => place(other, tried));
      if (free >= 0) held[free] = person;
      return free >= 0;
    });
  return people.filter((person) => place(person, new Set())).length;
}

export function isEdit(approval: Pick<Terms, 'arguments'>, decision: DetailedDecision): boolean {
  return decision.arguments !== undefined && !sameJson(decision.arguments, approval.arguments);
}

/**
 * Says why a yes would not be recorded for this approval, or gives `undefined` if it would. A refusal always counts.
 *
 * - `stale`: the call has changed since the revision that the person saw.
 * - `anonymous`: the approval needs to know who answers, and `by` is missing.
 * - `requester`: the person asked for the call, or edited it beyond what the rules allow an approver.
 * - `missing_role`: the person has none of the roles that are still needed.
 * - `already_answered`: the person's yes is on record, and a person counts once.
 */
export function whyAnswerCannotCount(
  approval: Terms,
  decision: DetailedDecision,
): 'stale' | 'anonymous' | 'requester' | 'missing_role' | 'already_answered' | undefined {
  const { needs = [], answers = [], editors = [], notRequester, revision = 0 } = approval;
  const { approve, by } = decision;
  if (!approve) return undefined;
  if (decision.revision !== undefined && decision.revision !== revision) return 'stale';
  if (!needs.length && !notRequester) return undefined;
  if (!by?.trim()) return 'anonymous';
  if (notRequester && by === requesterOf(approval.context)) return 'requester';
  if (needs.length && !needs.some((need) => fits(decision, need))) return 'missing_role';
  // An edit voids the earlier answers, so anybody who could have given the first one may make it.
  if (isEdit(approval, decision)) return undefined;
  if (notRequester && editors.includes(by)) return 'requester';
  if (answers.some((answer) => answer.by === by)) return 'already_answered';
  const helps = !needs.length || placesFilled(needs, [...answers, decision]) > placesFilled(needs, answers);
  return helps ? undefined : 'missing_role';
}

/** The answers that count under the approval's terms, which may have changed since they were given. */
export function countingAnswers(approval: Terms): ApprovalAnswer[] {
  const answers: ApprovalAnswer[] = [];
  for (const answer of approval.answers ?? []) {
    if (answer.approve && !whyAnswerCannotCount({ ...approval, answers }, answer)) answers.push(answer);
  }
  return answers;
}

export function areNeedsMet(approval: Terms): boolean {
  const { needs = [] } = approval;
  const answers = countingAnswers(approval);
  return answers.length > 0 && placesFilled(needs, answers) === needs.reduce((sum, { count }) => sum + count, 0);
}
