import type { SessionIndex } from '../ports/session-store.ts';
import type { PendingWrite } from '../result.ts';
import type { SessionState, Write } from './entries.ts';
import { HOST_SCOPE, isUnfinished } from './scopes.ts';
import { deadlineOf, isUnanswered, toOpenApproval, toPendingQuestion } from './waits.ts';

export const NO_RESULT_RECORDED = 'It started, and no result was recorded.';

/** What a store keeps beside the entries, so that nobody folds a journal to list what waits. */
export function indexOf(state: SessionState, snapshotSeq: number): SessionIndex {
  const index: SessionIndex = { status: statusOf(state), snapshotSeq, approvals: [], writes: [], startedWrites: [] };
  for (const write of state.writes) (write.unknown ? index.writes : index.startedWrites).push(toPendingWrite(write));
  for (const wait of state.waits) {
    if (!isUnanswered(wait)) continue;
    if (wait.kind) index.questions = [...(index.questions ?? []), toPendingQuestion(wait)];
    else index.approvals.push(toOpenApproval(wait));
    const deadline = Math.min(deadlineOf(wait), index.deadline ?? Number.POSITIVE_INFINITY);
    if (Number.isFinite(deadline)) index.deadline = deadline;
  }
  return index;
}

function statusOf({ main, children }: SessionState): SessionIndex['status'] {
  const hostCall = children[HOST_SCOPE]?.turn;
  const turn = isUnfinished(hostCall) ? hostCall : main.turn;
  if (!isUnfinished(turn)) return 'idle';
  return turn?.ending ? 'suspended' : 'running';
}

export function toPendingWrite(write: Write): PendingWrite {
  const { callId, name, arguments: args, unknown: reason = NO_RESULT_RECORDED, key, startedAt, context } = write;
  const { needs = [], answers = [] } = write.grounds ?? {};
  return { callId, name, arguments: args, reason, key, startedAt, context, needs, answers };
}
