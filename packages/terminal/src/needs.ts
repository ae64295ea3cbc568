import type { ConfirmRequest, DetailedDecision } from '@reins/core';

/**
 * The refusal for a call that one person at a terminal cannot approve. Nothing here proves a role, and the person who
 * would answer is the one who asked.
 */
export function refusalForNeeds({ needs = [], notRequester }: ConfirmRequest): DetailedDecision | undefined {
  const unmet = needs.filter(({ role, count }) => role !== undefined || count > 1);
  if (!unmet.length && !notRequester) return undefined;
  const people = unmet.map(
    ({ role, count }) => `${count === 1 ? 'a person' : `${count} people`}${role ? ` with the role ${role}` : ''}`,
  );
  const who = people.join(' and ') || 'a second person';
  return { approve: false, note: `This call needs the approval of ${who}, which cannot be given at this terminal.` };
}
