import { SUPERSEDED } from '../endings.ts';
import type { ToolOutcome } from '../events.ts';
import type { JsonObject } from '../json.ts';
import { type AssistantMessage, type ContentPart, callsOf, type ToolMessage } from '../messages.ts';
import type { SessionStore } from '../ports/session-store.ts';
import type { Ending } from '../result.ts';
import { readEntries } from './reading.ts';
import { BACKGROUND_SCOPE, HOST_SCOPE } from './scopes.ts';

/** The result of a call, with what the journal knows of the call. */
interface EndedCall extends ToolMessage {
  /** The arguments as the gate saw them. */
  arguments: JsonObject;
  /** How the call ended. */
  outcome: ToolOutcome;
  /** Why the gate refused the call, if it is a write that was refused. */
  reason?: string;
}

/** One request of a stored session, and all that followed from it. */
export interface StoredTurn {
  /** The `executionId` of the run that began it. */
  id: string;
  /** The request. */
  input: ContentPart[];
  /** The model's replies and the results of their calls, in order. Those of sub-agents are left out. */
  messages: (AssistantMessage | EndedCall)[];
  /** Whether it or a sub-agent started a write, or it left a sub-agent in the background that could. */
  mayHaveWritten: boolean;
  /** How it ended, and its answer. It is left out for the last turn while that can still go on. */
  ending?: Ending & { output: string };
}

/**
 * Reads a stored session's turns, oldest first, without building an agent. Neither a compaction nor `clear()` removes
 * any. The host's own calls are not turns.
 */
export async function* readTurns(store: SessionStore, sessionId: string): AsyncGenerator<StoredTurn> {
  let turn: StoredTurn | undefined;
  const argumentsOf = new Map<string, JsonObject>();
  for await (const entry of readEntries(store, sessionId)) {
    if (entry.type === 'turn_started' && !entry.scope) {
      if (turn) yield { ...turn, ending: turn.ending ?? { ...SUPERSEDED, output: '' } };
      turn = { id: entry.executionId, input: entry.message.content, messages: [], mayHaveWritten: false };
      argumentsOf.clear();
    }
    if (!turn) continue;
    if (entry.type === 'write_started' && entry.write.scope !== HOST_SCOPE) {
      turn.mayHaveWritten = true;
      argumentsOf.set(entry.write.callId, entry.write.arguments);
    }
    if (entry.type === 'turn_started' && entry.scope?.startsWith(BACKGROUND_SCOPE)) turn.mayHaveWritten = true;
    if (entry.scope) continue;

    if (entry.type === 'message' && entry.message.role === 'assistant') {
      turn.messages.push(entry.message);
      for (const call of callsOf(entry.message)) argumentsOf.set(call.id, call.arguments);
    } else if (entry.type === 'call_finished') {
      const { message, outcome, grounds, arguments: args = argumentsOf.get(message.callId) ?? {} } = entry;
      turn.messages.push({ ...message, arguments: args, outcome, reason: grounds?.reason });
    } else if (entry.type === 'turn_resumed') turn.ending = undefined;
    else if (entry.type === 'turn_ended' && entry.ending.status !== 'suspended') {
      turn.ending = { ...entry.ending, output: entry.output };
    }
  }
  if (turn) yield turn;
}
