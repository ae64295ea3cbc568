import type { NamedCall } from '../audit.ts';
import { reviveArguments } from '../gate/arguments.ts';
import { writeIdOf } from '../gate/judge.ts';
import { copyJson, deepFreeze, isRecord } from '../json.ts';
import { type ContentPart, textContent, textOf } from '../messages.ts';
import type { JudgedCall } from '../ports/permission-engine.ts';
import type { Runtime } from '../runtime.ts';
import { parseResult } from '../session/call-log.ts';
import type { Write } from '../session/entries.ts';
import { UNKNOWN_ADVICE } from '../session/notes.ts';
import { NO_RESULT_RECORDED } from '../session/session-index.ts';
import { clipText } from '../text.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { untrustedIn } from '../untrusted.ts';
import type { Known, Unfinished } from './attempt.ts';
import type { CallEnd } from './end-call.ts';
import { review, withRemark } from './review.ts';

// The ends of writes that started, whichever run learns the outcome, and however.

const LONGEST_CAUSE = 2000;

/** A write keeps the context that it began with, whichever turn recovers it. */
export function callOfWrite(turn: Turn, write: Write): JudgedCall {
  const { callId, name, context, scope, grounds } = write;
  return Object.freeze({
    ...turn.scopeOf(callId),
    name,
    arguments: deepFreeze(write.arguments),
    sideEffect: true,
    needsApproval: currentTools(turn).byName.get(name)?.needsApproval ?? true,
    context,
    untrusted: untrustedIn(turn.runtime, scope),
    writeId: writeIdOf(write),
    ...(grounds?.undoOf && { undoOf: grounds.undoOf }),
  });
}

/** The end of a write from what its tool said: when it ran, late, or through `reconcile`. */
export async function endOfWrite(turn: Turn, write: Write, outcome: Known | Unfinished): Promise<CallEnd> {
  if (outcome.kind === 'unfinished' && !outcome.why) return unknownEnd(write);
  const said = outcome.kind === 'known' ? outcome : { ...outcome, content: textContent(outcome.why), isError: true };
  const { filtered, ...reviewed } = await review(turn, callOfWrite(turn, write), write.scope, said);
  if (outcome.kind === 'unfinished')
    return { ...unknownEnd(write, textOf(reviewed.content)), untrusted: reviewed.untrusted };
  const undo = outcome.isError ? undefined : await undoOf(turn, write, filtered);
  return { ...reviewed, content: withRemark(write.remark, reviewed.content), write, undo };
}

function unknownEnd(write: Write, cause = NO_RESULT_RECORDED): CallEnd {
  const why = clipText(cause, LONGEST_CAUSE) || 'It failed.';
  const content = textContent(`The outcome of this write is unknown: ${why}\n${UNKNOWN_ADVICE}`);
  const { callId, name, remark } = write;
  return { callId, name, outcome: 'unknown', content: withRemark(remark, content), why, write };
}

/** The call that would undo a write which succeeded. */
export async function undoOf(
  turn: Turn,
  write: Write,
  content: ContentPart[] | undefined,
): Promise<NamedCall | undefined> {
  const tool = currentTools(turn).byName.get(write.name);
  if (!tool?.tool.undo) return undefined;
  try {
    const args = await turn.waitWithGrace(reviveArguments(tool, write.arguments, write.input));
    const result = content && copyJson(parseResult(textOf(content)));
    const call = args && (await turn.waitWithGrace(tool.tool.undo(args.value, result)));
    if (!call) return undefined;
    if (typeof call.name !== 'string' || !isRecord(call.arguments))
      throw new TypeError('undo must return { name, arguments }.');
    return copyJson({ name: call.name, arguments: call.arguments }) as NamedCall;
  } catch (error) {
    turn.runtime.reportPrivateFailure(`Working out the undo of ${write.name}`, error);
    return undefined;
  }
}

/** An idempotent write has one effect however often it is tried, so one attempt's success settles the others. */
export function withOtherAttempts({ journal }: Runtime, end: CallEnd): CallEnd[] {
  const { write, outcome, actual = outcome } = end;
  if (!write || actual !== 'ok') return [end];
  const others = journal.state.writes.filter(
    (other) => other.unknown && other.callId !== write.callId && writeIdOf(other) === writeIdOf(write),
  );
  return [
    end,
    ...others.map((other) => ({ ...end, callId: other.callId, write: other, undo: undefined, sameAs: end.callId })),
  ];
}

/** Writes without a result that nobody in this agent is waiting for. */
export function strandedWrites(runtime: Runtime): Write[] {
  return runtime.journal.state.writes.filter(({ callId }) => !runtime.isWriting(callId));
}

/** What a crash left without a result becomes unknown. */
export function strandedAsUnknown(runtime: Runtime): CallEnd[] {
  return strandedWrites(runtime).flatMap((write) => (write.unknown ? [] : unknownEnd(write)));
}
