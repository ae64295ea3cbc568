import { ReinsError } from '../errors.ts';
import { type ContentPart, syntheticMessage, textContent, textOf } from '../messages.ts';
import type { Runtime } from '../runtime.ts';
import type { EntryBody, Write } from '../session/entries.ts';
import { NO_RESULT_RECORDED } from '../session/journal.ts';
import { clipText } from '../text.ts';
import { capped, type Finished, resultEntry, withRemark } from './results.ts';

const QUOTED_ARGUMENTS = 500;
const ADVICE = 'It may or may not have taken effect. Do not repeat it or assume either; a person must check.';

export interface Settlement {
  content: ContentPart[];
  isError: boolean;
}

function nameOf({ name, arguments: args }: Write): string {
  return `${name}(${clipText(JSON.stringify(args), QUOTED_ARGUMENTS)})`;
}

/** For wherever the result that said so is out of the model's sight: after a clear or a summary, or in a child. */
export function unknownWritesNote(writes: readonly Write[]): string {
  return writes
    .filter((write) => write.unknown)
    .map((write) => `[The outcome of the write ${nameOf(write)} is unknown. ${ADVICE}]`)
    .join('\n');
}

export function findWrite({ journal }: Runtime, callId: string): Write | undefined {
  return journal.state.writes.find((write) => write.callId === callId);
}

/** Writes without a result that nobody in this agent is waiting for. */
export function strandedWrites(runtime: Runtime): Write[] {
  return runtime.journal.state.writes.filter(({ callId }) => !runtime.isWriting(callId));
}

export function unknownResult({ callId, name, remark }: Write, why = NO_RESULT_RECORDED): Finished {
  const reason = clipText(why, 2000) || 'It failed.';
  const content = textContent(`The outcome of this write is unknown: ${reason}\n${ADVICE}`);
  return { callId, name, outcome: 'unknown', content: withRemark(remark, content), why: reason };
}

export function settledResult({ callId, name, remark }: Write, { content, isError }: Settlement): Finished {
  return { callId, name, outcome: isError ? 'error' : 'ok', content: withRemark(remark, capped(content)) };
}

/** The entries that put a write's outcome on record, whichever conversation it belongs to and whatever that was told. */
export function outcomeEntries(write: Write, result: Finished): EntryBody[] {
  if (write.unknown) {
    const applied = result.outcome === 'ok';
    const news = `[The write ${nameOf(write)}, whose outcome was unknown, is now settled. ${textOf(result.content)}]`;
    return [{ type: 'write_settled', callId: write.callId, applied, message: syntheticMessage(news) }];
  }
  const entries: EntryBody[] = [{ ...resultEntry(result), scope: write.scope }];
  if (write.scope && result.outcome === 'unknown') {
    entries.push({
      type: 'message',
      message: syntheticMessage(unknownWritesNote([{ ...write, unknown: result.why }])),
    });
  }
  return entries;
}

/** What a crash left without a result becomes unknown. */
export function strandedAsUnknown(runtime: Runtime): EntryBody[] {
  return strandedWrites(runtime).flatMap((write) => (write.unknown ? [] : outcomeEntries(write, unknownResult(write))));
}

/** The tool's own word also corrects a person who settled the write while it still ran. */
export function recordLateResult(runtime: Runtime, left: Write, settlement: Settlement): Promise<void> {
  return runtime.journal.holding(async () => {
    // A closed agent has let go of its session, which may have been erased since.
    const write = findWrite(runtime, left.callId) ?? (runtime.closed ? undefined : left);
    if (write) await runtime.journal.commit(...outcomeEntries(write, settledResult(write, settlement)));
  });
}

export function settleWrite(runtime: Runtime, callId: string, settlement: Settlement): Promise<void> {
  return runtime.journal.holding(async () => {
    const write = strandedWrites(runtime).find((stranded) => stranded.callId === callId);
    if (!write)
      throw new ReinsError('unknown_write', `No write with the id ${callId} waits to be settled. See pending().`);
    await runtime.journal.commit(...outcomeEntries(write, settledResult(write, settlement)));
  });
}
