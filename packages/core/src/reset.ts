import { strandedAsUnknown, unknownWritesNote } from './calls/write-records.ts';
import { syntheticMessage } from './messages.ts';
import type { Runtime } from './runtime.ts';
import type { Usage } from './usage.ts';

/** Empties the conversation, of an agent that holds its session. Usage and unknown writes are kept. */
export async function resetConversation(runtime: Runtime, lead?: string, usage?: Usage): Promise<void> {
  const { journal } = runtime;
  const stranded = strandedAsUnknown(runtime);
  if (stranded.length) await journal.commit(...stranded);
  const text = [lead, unknownWritesNote(journal.state.writes)].filter(Boolean).join('\n\n');
  await journal.commit({ type: 'cleared', message: text ? syntheticMessage(text) : undefined, usage });
  runtime.inbox = [];
  runtime.summaryFailures = 0;
  for (const extension of runtime.extensions) await extension.onClear?.(runtime.session);
}
