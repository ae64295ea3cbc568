import type { NamedCall, StoredCall } from '../audit.ts';
import { runCalls } from '../calls/run-calls.ts';
import { COMPLETED, failed, WRITE_UNKNOWN } from '../endings.ts';
import { hasFilters, quoteArguments } from '../filters.ts';
import { parseArguments } from '../gate/arguments.ts';
import { newId } from '../ids.ts';
import { openCalls, syntheticMessage } from '../messages.ts';
import type { Ending } from '../result.ts';
import type { EntryBody } from '../session/entries.ts';
import { readAudit, readCalls } from '../session/reading.ts';
import type { Turn } from '../turn.ts';

/** A call that the host makes itself, or the id of a write that it wants undone. */
export type HostRequest = NamedCall | { undoOf: string };

// An undo that waits holds up every new turn, so it never gets this far.
const BLOCKS_ANOTHER_UNDO: StoredCall['outcome'][] = ['unknown', 'ok'];

/** The entries that open the host's turn as if a model had made the call, or the ending if there is no call to make. */
export async function entriesOfHostCall(turn: Turn, request: HostRequest): Promise<EntryBody[] | Ending> {
  const undoOf = 'undoOf' in request ? request.undoOf : undefined;
  const call = 'undoOf' in request ? await findUndo(turn, request.undoOf) : request;
  if ('status' in call) return call;
  const { runtime, executionId, context } = turn;
  const quoted = hasFilters(runtime) ? await turn.wait(quoteArguments(runtime, call.arguments)) : undefined;
  const part = {
    type: 'tool_call',
    id: newId('call'),
    name: call.name,
    ...parseArguments(JSON.stringify(call.arguments)),
  } as const;
  return [
    { type: 'turn_started', executionId, context, undoOf, quoted, message: syntheticMessage('') },
    { type: 'message', message: { role: 'assistant', content: [part] } },
  ];
}

async function findUndo({ runtime: { journal } }: Turn, callId: string): Promise<NamedCall | Ending> {
  // The audit would miss an undo by a tool that is not marked as a write.
  const calls = await readCalls(journal.store, journal.sessionId);
  const earlier = calls.find(({ undoOf, outcome }) => undoOf === callId && BLOCKS_ANOTHER_UNDO.includes(outcome));
  if (earlier?.outcome === 'ok') return failed('already_undone', 'This write has already been undone.');
  if (earlier) return failed('already_undone', 'An undo of this write has begun, and its outcome is not known yet.');
  const write = (await readAudit(journal.store, journal.sessionId)).find(({ id }) => id === callId);
  if (write?.outcome === 'ok' && write.undo) return write.undo;
  const cause = write?.outcome === 'ok' ? `${write.name} gave no undo for it` : 'it is not known to have happened';
  return failed(
    'nothing_to_undo',
    write ? `This write cannot be undone: ${cause}.` : `This session has no write ${callId}.`,
  );
}

/** The loop of a turn that has one call and no model. */
export async function runHostCall(turn: Turn): Promise<Ending> {
  const calls = openCalls(turn.conversation.messages);
  const halt = calls.length ? await runCalls(turn, calls) : undefined;
  if (turn.hasUnknownWrite) return WRITE_UNKNOWN;
  const { outcome, text = '' } = turn.conversation.hostResult ?? {};
  if (outcome !== 'ok' && outcome !== 'error' && outcome !== 'denied') turn.signal.throwIfAborted();
  if (halt) return halt;
  turn.text = text;
  if (outcome === 'ok') return COMPLETED;
  return failed(outcome === 'denied' ? 'call_denied' : 'tool_failed', text);
}
