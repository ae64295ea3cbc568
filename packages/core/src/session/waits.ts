import { isRecord, sameJson } from '../json.ts';
import type { DetailedDecision } from '../ports/transport.ts';
import type { ApprovalAnswer, OpenApproval, PendingQuestion } from '../result.ts';
import type { Approval, AskedQuestion, Grounds, SessionState, Wait } from './entries.ts';

export function findApproval({ waits }: Pick<SessionState, 'waits'>, callId: string): Approval | undefined {
  return waits.find((wait): wait is Approval => wait.callId === callId && !wait.kind);
}

export function findQuestion({ waits }: SessionState, callId: string): AskedQuestion | undefined {
  return waits.find((wait): wait is AskedQuestion => wait.callId === callId && wait.kind === 'question');
}

export function isUnanswered(wait: Wait): boolean {
  return wait.kind === 'question' ? wait.answer === undefined : !wait.decision;
}

export function hasExpired({ expiresAt }: Wait, now = Date.now()): boolean {
  return expiresAt !== null && now >= expiresAt;
}

/** Whether a person can still answer it. */
export function isOpen(wait: Wait): boolean {
  return isUnanswered(wait) && !hasExpired(wait);
}

export function isNewlyOverdue(wait: Wait): boolean {
  return !wait.kind && isOpen(wait) && Date.now() >= deadlineOf(wait);
}

/** The next time at which something must happen to a wait that nobody answers. */
export function deadlineOf(wait: Wait): number {
  const overdueAt = wait.kind || wait.isOverdue ? undefined : wait.overdueAt;
  return Math.min(overdueAt ?? Number.POSITIVE_INFINITY, wait.expiresAt ?? Number.POSITIVE_INFINITY);
}

export function toAnswer({ by, roles = [], approve, note }: DetailedDecision, at: number): ApprovalAnswer {
  return { ...(by !== undefined && { by }), roles: [...roles], approve, ...(note !== undefined && { note }), at };
}

export function toOpenApproval(approval: Approval): OpenApproval {
  const { kind, scope, sideEffect, input, asks, isOverdue, decision, voidedAnswers, shadow, ...shown } = approval;
  return { rules: [], needs: [], answers: [], ...shown };
}

export function toPendingQuestion({ kind, scope, earlierAnswers, answer, ...shown }: AskedQuestion): PendingQuestion {
  return shown;
}

export function groundsOf(approval: Approval): Grounds {
  const { requestedAt, reason, rules, needs, answers, preview, originalArguments, undoOf, voidedAnswers, shadow } =
    approval;
  return { at: requestedAt, reason, rules, needs, answers, preview, originalArguments, undoOf, voidedAnswers, shadow };
}

/** Who is asking: the `user` of a run's context. */
export function requesterOf(context: unknown): string | undefined {
  const user = isRecord(context) ? context.user : undefined;
  return (typeof user === 'string' && user) || (typeof user === 'number' ? String(user) : undefined);
}

interface Request {
  name: string;
  arguments: unknown;
  context?: unknown;
}

/** Whether two calls are one person's attempts at the same thing. Contexts that name no user must be equal. */
export function isSameRequest(one: Request, other: Request): boolean {
  if (one.name !== other.name || !sameJson(one.arguments, other.arguments)) return false;
  const requester = requesterOf(one.context);
  return requester === undefined ? sameJson(one.context, other.context) : requester === requesterOf(other.context);
}
