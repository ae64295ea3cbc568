import { endCalls } from './calls/end-call.ts';
import { strandedAsUnknown } from './calls/write-ends.ts';
import { syntheticMessage } from './messages.ts';
import { unknownWritesNote } from './session/notes.ts';
import type { Turn } from './turn.ts';
import type { Usage } from './usage.ts';

/** What a conversation begins with when it is replaced, and not just emptied. */
interface Replacement {
  lead?: string;
  usage?: Usage;
  untrusted?: readonly string[];
}

/** Empties the conversation of an agent that holds its session. Usage and unknown writes are kept. */
export async function resetConversation(turn: Turn, { lead, usage, untrusted }: Replacement = {}): Promise<void> {
  const { runtime } = turn;
  const { journal } = runtime;
  await endCalls(turn, strandedAsUnknown(runtime), { isSilent: true });
  const text = [lead, unknownWritesNote(journal.state.writes)].filter(Boolean).join('\n\n');
  await journal.commit({ type: 'cleared', message: text ? syntheticMessage(text) : undefined, usage, untrusted });
  runtime.inbox = [];
  runtime.summaryFailures = 0;
  for (const extension of runtime.extensions) await extension.onClear?.(runtime.session);
}
