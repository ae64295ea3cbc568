import { SUPERSEDED } from '../endings.ts';
import type { TurnRecord } from '../session/entries.ts';
import type { Journal } from '../session/journal.ts';
import { readEntries } from '../session/reading.ts';
import { HOST_SCOPE } from '../session/scopes.ts';

export function isExecutionOf(turn: TurnRecord | undefined, executionId: string): boolean {
  return turn?.id === executionId || Boolean(turn?.resumedBy?.includes(executionId));
}

/** How the turn of an execution ended, for one that later turns have replaced in the state. */
export async function readOutcome(
  journal: Journal,
  executionId: string,
): Promise<Pick<TurnRecord, 'ending' | 'output'>> {
  let found: { scope?: string } | undefined;
  let outcome = { ending: SUPERSEDED, output: '' };
  for await (const entry of readEntries(journal.store, journal.sessionId)) {
    if (entry.scope && entry.scope !== HOST_SCOPE) continue;
    if (!found) found = 'executionId' in entry && entry.executionId === executionId ? entry : undefined;
    else if (entry.scope !== found.scope) continue;
    else if (entry.type === 'turn_started') break;
    else if (entry.type === 'turn_ended' && entry.ending.status !== 'suspended') outcome = entry;
  }
  return outcome;
}
