import { filterInput } from '../filters.ts';
import { copyJson, isRecord } from '../json.ts';
import type { ResumeOptions } from '../options.ts';
import type { Decision, DetailedDecision } from '../ports/transport.ts';
import type { Approval, EntryBody } from '../session/entries.ts';
import { findApproval, findQuestion, isOpen, toAnswer } from '../session/waits.ts';
import type { Turn } from '../turn.ts';
import { areNeedsMet, isEdit, whyAnswerCannotCount } from './needs.ts';

export type Answers = Pick<ResumeOptions, 'decisions' | 'answers'>;

/** Only exactly `true` approves. */
function normalize(approval: Approval, given: Decision): DetailedDecision {
  if (!isRecord(given)) return { approve: given === true };
  const { approve, by, roles, note, arguments: args, revision, remember } = given as DetailedDecision;
  const decision = copyJson({
    approve: approve === true,
    by: typeof by === 'number' ? String(by) : typeof by === 'string' ? by : undefined,
    roles: Array.isArray(roles) ? roles.filter((role) => typeof role === 'string') : undefined,
    note: note ? String(note) : undefined,
    arguments: args ?? undefined,
    revision,
    remember,
  });
  return isEdit(approval, decision) ? decision : { ...decision, arguments: undefined };
}

/** The entry that records a person's answer, unless it cannot count. Rejects if a filter refuses its note. */
export async function entryOfDecision(turn: Turn, approval: Approval, given: Decision): Promise<EntryBody[]> {
  const decision = normalize(approval, given);
  if (whyAnswerCannotCount(approval, decision)) return [];
  if (decision.note) decision.note = await turn.wait(filterInput(turn.runtime, decision.note));
  const answers = [...(approval.answers ?? []), toAnswer(decision, 0)];
  // The gate judges an edit as a new call, and may then ask again.
  const endsWait = !decision.approve || decision.arguments !== undefined || areNeedsMet({ ...approval, answers });
  return [{ type: endsWait ? 'approval_decided' : 'approval_answered', callId: approval.callId, decision }];
}

/** The entries for what a host brings to `resume()`. An answer to something that no longer waits is passed over. */
export async function entriesOfAnswers(turn: Turn, { decisions, answers }: Answers): Promise<EntryBody[]> {
  const { state } = turn.runtime.journal;
  const entries: EntryBody[] = [];
  for (const [callId, decision] of Object.entries(decisions ?? {})) {
    const approval = findApproval(state, callId);
    if (decision !== undefined && approval && isOpen(approval))
      entries.push(...(await entryOfDecision(turn, approval, decision)));
  }
  for (const [callId, text] of Object.entries(answers ?? {})) {
    const question = findQuestion(state, callId);
    if (typeof text !== 'string' || !question || !isOpen(question)) continue;
    entries.push({ type: 'question_answered', callId, answer: await turn.wait(filterInput(turn.runtime, text)) });
  }
  return entries;
}
