import type { Activity, ActivityBody, AuditRecord } from '../audit.ts';
import { copyJson } from '../json.ts';
import { callsOf } from '../messages.ts';
import type { Approval, CallFacts, Entry, Grounds, SessionState, Write } from './entries.ts';
import { applyEntry } from './fold.ts';
import { conversationOf } from './scopes.ts';
import { toPendingWrite } from './session-index.ts';
import { findApproval, groundsOf, hasExpired, requesterOf, toOpenApproval, toPendingQuestion } from './waits.ts';

/** What the projection cannot read from the entries. */
interface ActivitySource {
  sessionId: string;
  /** Version 1 did not record whether a call that never started was a write. */
  isWrite?(name: string): boolean | undefined;
}

type Subject = Pick<Write, 'callId' | 'name' | 'arguments' | 'context'>;
type Before = Pick<SessionState, 'waits' | 'writes'>;

/** Folds one entry into the state, and gives the facts in it. They share nothing with the state. */
export function applyAndProject(state: SessionState, entry: Entry, source: ActivitySource): Activity[] {
  const before = { waits: state.waits, writes: state.writes };
  applyEntry(state, entry);
  if (entry.type === 'snapshot') return [];
  const records = auditChanges(before, state, entry, source);
  const facts = [...news(before, state, entry), ...records.map((record) => ({ type: 'audit' as const, record }))];
  return facts.map((fact) => copyJson({ ...fact, seq: entry.seq, at: entry.time }));
}

function news(before: Before, state: SessionState, entry: Entry): ActivityBody[] {
  switch (entry.type) {
    case 'usage': {
      const { model, usage, guess, estimate = guess?.tokens, costUsd = guess?.costUsd ?? null } = entry;
      return [{ type: 'usage', model, usage, estimate, costUsd }];
    }
    case 'approval_requested':
      return [{ type: 'approval.requested', approval: toOpenApproval(entry.approval) }];
    case 'approval_overdue':
    case 'approval_answered':
    case 'approval_decided': {
      const current = findApproval(state, entry.callId);
      if (!current) return [];
      const approval = toOpenApproval(current);
      if (entry.type === 'approval_overdue') return [{ type: 'approval.overdue', approval }];
      const answer = approval.answers[findApproval(before, entry.callId)?.answers?.length ?? 0];
      return answer ? [{ type: 'approval.answered', approval, answer }] : [];
    }
    case 'question_asked':
      return [{ type: 'question.asked', question: toPendingQuestion(entry.question) }];
    case 'call_finished': {
      const write = entry.outcome === 'unknown' && state.writes.find(({ callId }) => callId === entry.message.callId);
      if (write) return [{ type: 'write.unknown', write: toPendingWrite(write) }];
    }
  }
  if (entry.type === 'write_started') return [];
  // A call that was approved in time may still end after the approval's deadline.
  const ran = entry.type === 'call_finished' && !['denied', 'skipped'].includes(entry.outcome) && entry.message.callId;
  return endedApprovals(before, state)
    .filter(({ callId }) => callId !== ran)
    .filter((approval) => hasExpired(approval, entry.time) && !approval.answers?.some(({ approve }) => !approve))
    .map((approval) => ({ type: 'approval.expired', approval: toOpenApproval(approval) }));
}

function endedApprovals(before: Before, state: SessionState): Approval[] {
  if (before.waits === state.waits) return [];
  const remaining = new Set(state.waits.map(({ callId }) => callId));
  return before.waits.filter((wait): wait is Approval => !wait.kind && !remaining.has(wait.callId));
}

function auditChanges(before: Before, state: SessionState, entry: Entry, source: ActivitySource): AuditRecord[] {
  const { sessionId, isWrite } = source;
  const holdsWrite = ({ sideEffect, name }: Approval) => sideEffect ?? isWrite?.(name) ?? true;
  const ofApproval = (approval: Approval | undefined, outcome: AuditRecord['outcome']) =>
    approval && holdsWrite(approval) ? [recordOf(sessionId, approval, groundsOf(approval), outcome)] : [];
  const ofWrite = (write: Write | undefined, outcome: AuditRecord['outcome'], facts?: CallFacts) =>
    write ? [recordOf(sessionId, write, write.grounds ?? { at: write.startedAt, reason: '' }, outcome, facts)] : [];
  const writeIn = ({ writes }: Before, id: string) => writes.find(({ callId }) => callId === id);

  switch (entry.type) {
    case 'approval_requested':
      return ofApproval(entry.approval, 'waiting');
    case 'approval_answered':
    case 'approval_decided':
      return ofApproval(findApproval(state, entry.callId), 'waiting');
    case 'write_started':
      return ofWrite(writeIn(state, entry.write.callId), 'unknown');
    case 'write_settled':
      return ofWrite(entry.write ?? writeIn(before, entry.callId), entry.applied ? 'ok' : 'error', entry);
  }
  // An approval also ends with its sub-agent, or when the conversation is cleared.
  const finishedId = entry.type === 'call_finished' ? entry.message.callId : undefined;
  const dropped = endedApprovals(before, state).flatMap((approval) =>
    approval.callId === finishedId ? [] : ofApproval(approval, 'skipped'),
  );
  if (entry.type !== 'call_finished') return dropped;

  const { callId, name } = entry.message;
  const write = writeIn(before, callId);
  if (write) return [...dropped, ...ofWrite(write, entry.actual ?? entry.outcome, entry)];
  const approval = findApproval(before, callId);
  const isOldRefusal = !entry.untrusted && !approval && entry.outcome === 'denied' && isWrite?.(name);
  if (!entry.grounds && !isOldRefusal) return [...dropped, ...ofApproval(approval, entry.outcome)];

  const { messages, turn } = conversationOf(state, entry.scope);
  const modelsArguments = () => {
    const reply = messages.findLast((message) => message.role === 'assistant');
    return (reply && callsOf(reply).find(({ id }) => id === callId)?.arguments) ?? {};
  };
  const subject = { callId, name, arguments: entry.arguments ?? modelsArguments(), context: turn?.context };
  return [...dropped, recordOf(sessionId, subject, entry.grounds ?? { at: entry.time, reason: '' }, entry.outcome)];
}

function recordOf(
  sessionId: string,
  { callId, name, arguments: args, context }: Subject,
  { at, rules = [], reason, answers = [], needs, preview, ...grounds }: Grounds,
  outcome: AuditRecord['outcome'],
  { settledBy, note, undo }: CallFacts = {},
): AuditRecord {
  const asked = { id: callId, at, sessionId, name, arguments: args, requestedBy: requesterOf(context) };
  const decided = { rules, reason, answers, needs: needs?.length ? needs : undefined, ...grounds };
  return { ...asked, ...decided, outcome, settledBy, note, undo };
}
