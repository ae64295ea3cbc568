import { endCalls } from '../calls/end-call.ts';
import { leftOpen } from '../calls/unrun.ts';
import { strandedAsUnknown } from '../calls/write-ends.ts';
import { WRITE_UNKNOWN } from '../endings.ts';
import { isSteered, takeInbox } from '../inbox.ts';
import { openCalls, textContent } from '../messages.ts';
import type { Ending } from '../result.ts';
import type { Runtime } from '../runtime.ts';
import type { EntryBody } from '../session/entries.ts';
import { conversationOf, isUnfinished } from '../session/scopes.ts';
import { Turn } from '../turn.ts';

/** Unless the turn is suspended, every call has a result afterwards. An unknown write outranks any other ending. */
export async function closeTurn(turn: Turn, reached: Ending): Promise<Ending> {
  if (!turn.child) await endCalls(turn, strandedAsUnknown(turn.runtime), { isSilent: true });
  const ending = turn.hasUnknownWrite ? WRITE_UNKNOWN : reached;
  const open = ending.status === 'suspended' ? [] : openCalls(turn.conversation.messages);
  const why = ending.status === 'cancelled' ? 'the turn was cancelled.' : `the turn ended first (${ending.reason}).`;
  const after: EntryBody[] = [];
  if (turn.hasUnsavedText && ending.status !== 'failed' && /\S/.test(turn.text)) {
    after.push({ type: 'message', message: { role: 'assistant', content: textContent(turn.text) } });
  }
  if (isSteered(turn)) after.push(...(await takeInbox(turn)));
  after.push({ type: 'turn_ended', ending, output: turn.text });
  await endCalls(
    turn,
    open.map((call) => leftOpen(turn, call, why)),
    { after },
  );
  return ending;
}

/** Ends a conversation's turn that no run is playing, if it is unfinished. The session must be held. */
export async function closeIdleTurn(runtime: Runtime, scope: string | undefined, ending: Ending): Promise<void> {
  if (!isUnfinished(conversationOf(runtime.journal.state, scope).turn)) return;
  const turn = new Turn(runtime);
  turn.scope = scope;
  turn.abort.unlink();
  await closeTurn(turn, ending);
}
