import { isRecord } from '../json.ts';
import type { GatedCall, Need, PermissionDecision, ShadowVerdict } from '../ports/permission-engine.ts';
import { requesterOf } from '../session/waits.ts';
import type { ToolContext } from '../tool.ts';
import { mergeNeeds } from './needs.ts';

/** One decision, with who gave it. `tool` stands for the tool's own default, and `gate` for the gate's own asks. */
export interface Vote extends PermissionDecision {
  source: string;
  from: 'engine' | 'authorize' | 'extension' | 'tool' | 'gate';
  /** Whether a deny's reason was written for the model, which may then put the call right. */
  isCorrectable?: boolean;
  /** Whether it stands in for rules that had no opinion. */
  isDefault?: boolean;
}

/** All the votes on a call, taken together. */
export interface Verdict extends Pick<Vote, 'action' | 'reason' | 'source' | 'rule'> {
  /** The votes for the action that won. */
  votes: readonly Vote[];
  rules: string[];
  shadow?: ShadowVerdict[];
}

const STRICTEST_FIRST = ['deny', 'ask', 'allow'] as const;

const isDuration = (ms: unknown) => ms === undefined || (typeof ms === 'number' && ms >= 0);
const isListOf = (list: unknown, isItem: (item: unknown) => boolean) =>
  list === undefined || (Array.isArray(list) && list.every(isItem));
const isName = (name: unknown) => typeof name === 'string' && name !== '';
const isNeed = (need: unknown) =>
  isRecord(need) &&
  (need.role === undefined || isName(need.role)) &&
  Number.isInteger(need.count) &&
  Number(need.count) > 0;

/** A decision from code that is not ours. One that makes no sense denies, since a need that was dropped would let it by. */
export function toVote(decision: PermissionDecision, from: Vote['from'], giver: string): Vote {
  const { action, reason, source = giver, rule, needs, editable, overdueAfterMs, expireAfterMs } = Object(decision);
  const vote: Vote = {
    ...decision,
    from,
    source,
    rule,
    action: STRICTEST_FIRST.includes(action) ? action : 'deny',
    reason: typeof reason === 'string' ? reason : `${rule ?? source} gave no reason.`,
    isCorrectable: from !== 'engine',
    isDefault: false,
  };
  const isSound =
    isListOf(needs, isNeed) && isListOf(editable, isName) && isDuration(overdueAfterMs) && isDuration(expireAfterMs);
  if (isSound || action !== 'ask') return vote;
  const fault = `The rule ${rule ?? source} asks for an approval on terms that are not valid.`;
  return { ...vote, action: 'deny', reason: fault, isCorrectable: false };
}

/** The strictest action wins, and all the votes for it add up. At least one vote must be binding. */
export function combine(all: readonly Vote[], call: GatedCall): Verdict {
  const binding = all.filter(({ shadow }) => !shadow).map((vote) => withRequester(vote, call));
  const action = STRICTEST_FIRST.find((strictest) => binding.some((vote) => vote.action === strictest)) ?? 'deny';
  const votes = binding.filter((vote) => vote.action === action);
  const { source, rule } = votes[0] as Vote;
  const reason = [...new Set(votes.map((vote) => vote.reason))].join(' ');
  const rules = [...new Set(votes.flatMap((vote) => (vote.from === 'tool' ? [] : nameOf(vote))))];
  const verdict: Verdict = { action, reason, source, rule, votes, rules };
  const shadows = all.filter(({ shadow }) => shadow);
  if (shadows.length)
    verdict.shadow = shadows.map((vote) => ({ rule: nameOf(vote), action: vote.action, reason: vote.reason }));
  return verdict;
}

const nameOf = ({ rule, source }: Vote) => rule ?? source;

/** Nobody can be told apart from a requester who is not known. */
function withRequester(vote: Vote, call: GatedCall): Vote {
  if (vote.action !== 'ask' || !vote.notRequester || requesterOf(call.context) !== undefined) return vote;
  const reason = `${vote.reason} Somebody other than the requester must approve it, and it is not known who the requester is (context.user).`;
  return { ...vote, action: 'deny', reason, isCorrectable: false };
}

export function allowedBy({ votes }: Verdict): ToolContext['allowedBy'] {
  if (votes.some(({ from }) => from === 'engine')) return 'engine';
  return votes.some(({ from }) => from === 'tool') ? 'default' : 'authorize';
}

/** What tells one ask from another, whatever its reason quotes. */
export const keyOf = ({ from, source, rule = '' }: Vote) => `${from}/${source}/${rule}`;

/** What the asks of a verdict demand together. */
export function termsOf({ votes }: Verdict): { needs: Need[]; notRequester?: true; editable?: string[] } {
  const editable = votes[0]?.editable?.filter((name) => votes.every((vote) => vote.editable?.includes(name)));
  return {
    needs: mergeNeeds(votes.flatMap(({ needs = [] }) => needs)),
    notRequester: votes.some(({ notRequester }) => notRequester) || undefined,
    editable,
  };
}
