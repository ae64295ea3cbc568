import type { Refused } from '../gate/admit.ts';
import { type ToolCallPart, textContent } from '../messages.ts';
import { childrenOfCall, HOST_SCOPE } from '../session/scopes.ts';
import { hasExpired, isUnanswered } from '../session/waits.ts';
import type { Turn } from '../turn.ts';
import type { CallEnd } from './end-call.ts';
import { capped } from './review.ts';

// The ends of calls that the tool itself did not finish.

const FINAL = 'Do not retry it or work around the refusal; tell the user what you could not do.';
const CORRECTABLE =
  'If the reason shows how to put the call right, do that and call again. Otherwise tell the user what you could not do.';

export function skipped({ id, name }: Pick<ToolCallPart, 'id' | 'name'>, why: string): CallEnd {
  return { callId: id, name, outcome: 'skipped', content: textContent(`Not run: ${why} This call never started.`) };
}

export function refused(turn: Turn, callId: string, refusal: Refused): CallEnd {
  const { outcome, name, arguments: args, reason, isCorrectable, grounds } = refusal;
  const effect = childrenNote(turn, callId) ?? 'The call was not run.';
  const advice = turn.scope === HOST_SCOPE ? '' : ` ${isCorrectable ? CORRECTABLE : FINAL}`;
  const text = outcome === 'denied' ? `Denied: ${reason}\n${effect}${advice}` : reason;
  const judged = outcome === 'denied' || grounds ? { arguments: args, grounds } : {};
  return { callId, name, outcome, content: capped(textContent(text)), ...judged };
}

/** The end of a call that is still open when its turn is over. */
export function leftOpen(turn: Turn, { id, name: given }: ToolCallPart, cause: string): CallEnd {
  const wait = turn.runtime.journal.state.waits.find(({ callId }) => callId === id);
  const name = wait?.name ?? given;
  const why = wait && isUnanswered(wait) && hasExpired(wait) ? `its ${wait.kind ?? 'approval'} expired.` : cause;
  const begun = childrenNote(turn, id);
  if (!begun) return skipped({ id, name }, why);
  return { callId: id, name, outcome: 'interrupted', content: textContent(`Interrupted: ${why} ${begun}`) };
}

/** An open call that has a child did start, and may have written. */
function childrenNote(turn: Turn, callId: string): string | undefined {
  const children = childrenOfCall(turn.runtime.journal.state, turn.scope, callId);
  if (!children.length) return undefined;
  const messages = children.flatMap((child) => child.messages);
  const done = new Set(
    messages.flatMap((message) => (message.role === 'tool' && !message.isError ? message.name : [])),
  );
  const ran = done.size ? ` It had run: ${[...done].join(', ')}.` : '';
  return `Its sub-agent had begun, and whatever that did stands.${ran}`;
}
