import type { ToolOutcome } from '../events.ts';
import { writeIdOf } from '../gate/judge.ts';
import { release } from '../gate/reservations.ts';
import { type ContentPart, callsOf, syntheticMessage, textOf } from '../messages.ts';
import type { CallFacts, CallFinished, EntryBody, SessionState, Write } from '../session/entries.ts';
import { quoteCall, unknownWritesNote } from '../session/notes.ts';
import { ownText } from '../session/results.ts';
import { HOST_SCOPE } from '../session/scopes.ts';
import type { Turn } from '../turn.ts';
import { untrustedIn } from '../untrusted.ts';

const NO_MARKS: readonly string[] = [];

/** How a call ended: refused, skipped, returned, thrown, late, reconciled or settled by a person. */
export interface CallEnd extends CallFacts, Pick<CallFinished, 'why' | 'actual' | 'arguments' | 'grounds'> {
  callId: string;
  name: string;
  outcome: ToolOutcome;
  /** What the model reads. */
  content: ContentPart[];
  /** Set if the call is a write that started. */
  write?: Write;
  durationMs?: number;
}

interface Alongside {
  before?: EntryBody[];
  after?: EntryBody[];
  /** For an end that comes between runs, when the call's one `tool_complete` has been sent. */
  isSilent?: boolean;
}

export function findWrite({ writes }: SessionState, callId: string): Write | undefined {
  return writes.find((write) => write.callId === callId);
}

/**
 * The one way for calls to end. It journals the ends with the entries alongside, so that a crash leaves all or none,
 * gives back what was reserved for writes that did not happen, and announces them.
 */
export async function endCalls(turn: Turn, ends: readonly CallEnd[], alongside: Alongside = {}): Promise<void> {
  const { before = [], after = [], isSilent } = alongside;
  if (!before.length && !ends.length && !after.length) return;
  await turn.commit(...before, ...ends.flatMap((end) => entriesOf(turn, end)), ...after);
  const mayHaveClaims = turn.runtime.extensions.some((extension) => extension.release);
  for (const end of ends) {
    if (mayHaveClaims && didNotWrite(end)) await release(turn, end.name, end.write ? writeIdOf(end.write) : end.callId);
    if (!isSilent) announce(turn, end);
  }
}

/** A skipped call may be a write that a crash or a cancel caught between its reservation and its start. */
function didNotWrite({ outcome, actual = outcome, write, grounds }: CallEnd): boolean {
  return write ? actual !== 'ok' && actual !== 'unknown' : grounds !== undefined || outcome === 'skipped';
}

function entriesOf(turn: Turn, end: CallEnd): EntryBody[] {
  const { callId, name, outcome, content, write, durationMs, untrusted = NO_MARKS, ...facts } = end;
  if (write?.unknown) return [settlement(turn, write, end)];
  const scope = write ? write.scope : turn.scope;
  const message = { role: 'tool', callId, name, content, isError: outcome !== 'ok' } as const;
  const finished: EntryBody = { type: 'call_finished', scope, message, outcome, untrusted, ...facts };
  const news = scope && newsOf(turn, scope, end);
  if (!news) return [finished];
  // The news quotes arguments, which a sub-agent may have copied from whatever it has read.
  const marks = untrustedIn(turn.runtime, scope);
  return [finished, { type: 'message', scope: undefined, message: syntheticMessage(news), untrusted: marks }];
}

/** The model was told that the write is unknown, so it gets its outcome as news. */
function settlement(turn: Turn, write: Write, end: CallEnd): EntryBody {
  const { callId, content, outcome, actual = outcome, untrusted = NO_MARKS, undo, settledBy, note, sameAs } = end;
  const news = `[The write ${quoteCall(write)}, whose outcome was unknown, is now settled. ${textOf(content)}]`;
  const facts = { untrusted, result: end.result ?? ownText(end), undo, settledBy, note, sameAs };
  const isClosed = !findWrite(turn.runtime.journal.state, callId);
  const settled = { callId, applied: actual === 'ok', message: syntheticMessage(news), ...(isClosed && { write }) };
  return { type: 'write_settled', scope: undefined, ...settled, ...facts };
}

/** What the main conversation must hear of a call that was made outside it. */
function newsOf({ runtime }: Turn, scope: string, end: CallEnd): string | undefined {
  const { write, outcome, why } = end;
  if (write && outcome === 'unknown') return unknownWritesNote([{ ...write, unknown: why }]);
  if (scope !== HOST_SCOPE) return undefined;
  const { turn, messages = [] } = runtime.journal.state.children[HOST_SCOPE] ?? {};
  const [asked] = messages.flatMap(callsOf);
  const args = end.arguments ?? asked?.arguments ?? {};
  const call = quoteCall(write ?? { name: end.name, arguments: args, quoted: turn?.quoted });
  const purpose = turn?.undoOf ? ', to undo an earlier write' : '';
  return `[The application itself called ${call}${purpose}. Its outcome: ${outcome}. ${textOf(end.content)}]`;
}

function announce(turn: Turn, { callId, name, outcome, content, durationMs = 0 }: CallEnd): void {
  // A name that the model made up is model text, and events' names reach logs.
  const isMadeUp = (outcome === 'error' || outcome === 'skipped') && turn.toolset?.byName.has(name) === false;
  turn.emit({ type: 'tool_complete', callId, name: isMadeUp ? '(unknown)' : name, outcome, content, durationMs });
}
