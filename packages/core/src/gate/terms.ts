import { type JsonObject, sameJson } from '../json.ts';
import type { JudgedCall } from '../ports/permission-engine.ts';
import type { ApprovalAnswer } from '../result.ts';
import type { Approval } from '../session/entries.ts';
import { headOf } from '../text.ts';
import type { Turn } from '../turn.ts';
import type { Arguments } from './arguments.ts';
import { areNeedsMet, countingAnswers } from './needs.ts';
import { keyOf, termsOf, type Verdict } from './verdict.ts';

// How an approval comes about and changes. Nothing here touches the journal.

const QUOTED_REQUEST = 1000;

export function newApproval(turn: Turn, call: JudgedCall, verdict: Verdict): Approval {
  const { callId, name, arguments: args, context, sideEffect, undoOf } = call;
  const request = headOf(turn.topRequest, QUOTED_REQUEST) || undefined;
  const asked = { callId, name, arguments: args, context, sideEffect, undoOf, request, scope: turn.scope };
  return underVerdict(turn, { ...asked, reason: '', answers: [], requestedAt: Date.now(), expiresAt: null }, verdict);
}

/** The approval with the rules, needs and deadlines of a verdict that asks. A deadline never moves later. */
export function underVerdict(turn: Turn, approval: Approval, verdict: Verdict): Approval {
  const from = approval.rules ? Date.now() : approval.requestedAt;
  const earliest = (known: number | null | undefined, delays: (number | undefined)[]) => {
    const never = Number.POSITIVE_INFINITY;
    const time = Math.min(known ?? never, ...delays.map((delay) => from + (delay ?? never)));
    return Number.isFinite(time) ? time : undefined;
  };
  const { reason, rules, votes, shadow } = verdict;
  const expiries = [turn.runtime.limits.approvalTtlMs, ...votes.map(({ expireAfterMs }) => expireAfterMs)];
  return {
    ...approval,
    ...termsOf(verdict),
    reason,
    rules,
    shadow,
    asks: votes.map(keyOf),
    overdueAt: earliest(
      approval.overdueAt,
      votes.map(({ overdueAfterMs }) => overdueAfterMs),
    ),
    expiresAt: earliest(approval.expiresAt, expiries) ?? null,
  };
}

/** The approval once its last answer's edit is made: only that answer is left, and its giver may now be a requester. */
export function afterEdit(approval: Approval, args: Arguments, verdict: Verdict): Approval {
  const { answers = [], editors = [], editable: before = [] } = approval;
  const editable =
    verdict.action === 'ask' ? before.filter((name) => termsOf(verdict).editable?.includes(name)) : before;
  const editor = approval.decision?.by;
  const isRequester = editor && changedNames(approval.arguments, args.json).some((name) => !editable.includes(name));
  return {
    ...keepingAnswers(approval, answers.slice(-1)),
    arguments: args.json,
    input: args.input === args.json ? undefined : args.input,
    originalArguments: approval.originalArguments ?? approval.arguments,
    editors: isRequester ? [...new Set([...editors, editor])] : approval.editors,
    preview: undefined,
  };
}

function changedNames(before: JsonObject, after: JsonObject): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => !sameJson(before[name], after[name]));
}

function keepingAnswers(approval: Approval, answers: ApprovalAnswer[]): Approval {
  const voided = approval.answers?.filter((answer) => !answers.includes(answer)) ?? [];
  return voided.length
    ? { ...approval, answers, voidedAnswers: [...(approval.voidedAnswers ?? []), ...voided] }
    : approval;
}

/**
 * Whether the approvers saw every rule that asks. Version 1 did not record them, and had none from extensions.
 * A default asks only for somebody's yes, so it is no news to those who have given one.
 */
export function wasShown({ asks }: Approval, { votes }: Verdict): boolean {
  return votes.every((vote) => vote.isDefault || (asks ? asks.includes(keyOf(vote)) : vote.from !== 'extension'));
}

/** Whether the answers that were given are enough for a verdict that asks. */
export function isEnough(approval: Approval, verdict: Verdict): boolean {
  return wasShown(approval, verdict) && areNeedsMet({ ...approval, ...termsOf(verdict) });
}

/** The approval when it must wait again. Answers stay if they still count, unless they would leave nobody to ask. */
export function askedAgain(turn: Turn, approval: Approval, verdict: Verdict): Approval {
  const next = {
    ...underVerdict(turn, approval, verdict),
    decision: undefined,
    revision: (approval.revision ?? 0) + 1,
  };
  return keepingAnswers(next, areNeedsMet(next) ? [] : countingAnswers(next));
}
