import type { ApprovalAnswer } from '@reins/core';
import type { StoredRecord } from './records.ts';

const isoTime = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());

function describeAnswer({ by = 'somebody', roles, approve, at, note }: ApprovalAnswer): string {
  const who = roles.length ? `${by} (${roles.join(', ')})` : by;
  // A note is quoted, so that it cannot pass for another answer.
  return `${who} ${approve ? 'approved' : 'refused'} at ${isoTime(at)}${note ? `: ${JSON.stringify(note)}` : ''}`;
}

const COLUMNS: Record<string, (record: StoredRecord) => string | undefined> = {
  id: ({ id }) => id,
  at: ({ at }) => isoTime(at),
  sessionId: ({ sessionId }) => sessionId,
  name: ({ name }) => name,
  arguments: (record) => JSON.stringify(record.arguments),
  requestedBy: ({ requestedBy }) => requestedBy,
  rules: ({ rules }) => rules.join('; '),
  reason: ({ reason }) => reason,
  answers: ({ answers }) => answers.map(describeAnswer).join('; '),
  outcome: ({ outcome }) => outcome,
  settledBy: ({ settledBy }) => settledBy,
  note: ({ note }) => note,
  undoOf: ({ undoOf }) => undoOf,
  lastUndo: ({ lastUndo }) => lastUndo && `${lastUndo.id} by ${lastUndo.requestedBy}: ${lastUndo.outcome}`,
  needs: ({ needs }) => needs?.map(({ role = 'anybody', count }) => `${count} ${role}`).join('; '),
  originalArguments: ({ originalArguments }) => JSON.stringify(originalArguments),
  voidedAnswers: ({ voidedAnswers }) => voidedAnswers?.map(describeAnswer).join('; '),
  shadow: ({ shadow }) => shadow?.map(({ rule, action }) => `${rule}: ${action}`).join('; '),
  sessionDeletedBy: ({ sessionDeletedBy }) => sessionDeletedBy,
  sessionDeletedAt: ({ sessionDeletedAt }) => isoTime(sessionDeletedAt),
  erased: ({ erased }) => erased && 'true',
};

/** Some spreadsheets skip leading space before they look for a formula, so it is removed before the escape is chosen. */
const cellsOf = (record: StoredRecord) =>
  Object.values(COLUMNS).map((cell) => cell(record)?.replace(/^[\s\p{Cc}]+/u, ''));

/** Turns pages of records into CSV, a page at a time. A cell that would be a formula gets a leading apostrophe. */
export async function* toCsv(pages: AsyncIterable<StoredRecord[]>): AsyncGenerator<Uint8Array> {
  const { stringify } = await import('csv-stringify/sync');
  // Excel needs the byte order mark to read the file as UTF-8.
  yield Buffer.from(stringify([Object.keys(COLUMNS)], { bom: true, record_delimiter: 'windows' }));
  for await (const records of pages) {
    const rows = records.map(cellsOf);
    yield Buffer.from(stringify(rows, { escape_formulas: true, quoted_string: true, record_delimiter: 'windows' }));
  }
}
