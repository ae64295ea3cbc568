import { ReinsError } from '../errors.ts';
import type { Entry, EntryBody, Wait } from './entries.ts';
import { HOST_SCOPE } from './scopes.ts';

const VERSION_2_TYPES = ['approval_requested', 'approval_answered', 'question_asked', 'question_answered', 'snapshot'];

/** A reader of version 1 would run such a call on any one yes, hide its edit from the model, or never come back to it. */
function isBeyondVersion1(wait: Wait): boolean {
  if (wait.kind === 'question') return true;
  return Boolean(
    wait.needs?.length || wait.notRequester || wait.originalArguments || wait.scope?.startsWith(HOST_SCOPE),
  );
}

/** An entry has version 2 only where a reader of version 1, which refuses it, would otherwise misread it. */
export function versionOf(entry: EntryBody): number {
  if (entry.type === 'approval_requested') return isBeyondVersion1(entry.approval) ? 2 : 1;
  if (entry.type === 'snapshot') return entry.state.approvals.some(isBeyondVersion1) ? 2 : 1;
  return VERSION_2_TYPES.includes(entry.type) ? 2 : 1;
}

/** An unknown type of version 1 is safe to skip. Any other entry that this Reins does not know is not. */
export function refuseIfUnreadable({ v, type }: Entry): void {
  if (v === 1 || (v === 2 && VERSION_2_TYPES.includes(type))) return;
  throw new ReinsError(
    'journal_unreadable',
    `This session has an entry that this Reins cannot read (${type}, format ${v}). Upgrade Reins.`,
  );
}
