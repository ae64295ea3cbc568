import { inMemorySessionStore, readAudit } from '@reins/core';
import { backtest } from '@reins/policy';
import { type Conversation, isExpected, play } from './conversations.ts';
import { airlinePolicy } from './policy.ts';

/** Gives each write that happened in the conversations, with its label and what the rules would have said. */
export async function score(conversations: Conversation[]) {
  const store = inMemorySessionStore();
  const labels = new Map<string, boolean>();
  for (const conversation of conversations) {
    const sessionId = `task ${conversation.task}, trial ${conversation.trial}`;
    await play(conversation, store, sessionId);
    for (const write of await readAudit(store, sessionId)) {
      if (write.outcome === 'ok') labels.set(write.id, isExpected(write, conversation));
    }
  }
  const { calls } = await backtest(airlinePolicy(), store);
  return calls
    .filter(({ callId }) => labels.has(callId))
    .map((call) => ({ ...call, expected: labels.get(call.callId), stopped: call.action === 'deny' }));
}
