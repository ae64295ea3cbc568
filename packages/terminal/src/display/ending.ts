import type { RunResult } from '@reins/core';

/** The runtime's own words for these name a cure in its API, which is of no use at a terminal. */
const IN_OTHER_WORDS = new Map([
  ['write_result_unknown', 'A write may or may not have taken effect.'],
  ['max_iterations', 'The model was called as often as one turn allows. Ask it to go on, or ask for less.'],
  ['token_budget_exceeded', 'Start a new session, or raise max_session_tokens in .reins/settings.json.'],
]);

export function describeEnding({ reason, error = '' }: RunResult): string {
  return `The turn ended early (${reason}). ${IN_OTHER_WORDS.get(reason) ?? error}`.trim();
}
