import { ConfigError } from '../errors.ts';
import type { Message } from '../messages.ts';
import type { Entry } from './entries.ts';
import type { Journal } from './journal.ts';

export interface HistoryQuery {
  /** The `next` of the page before. */
  after?: number;
  /** Default 500. */
  limit?: number;
}

export interface HistoryPage {
  messages: Message[];
  /** Left out on the last page. */
  next?: number;
}

const ENTRIES_PER_READ = 500;

/** The transcript since the last `clear()`, oldest first. Compaction adds its summary here, and removes nothing. */
export async function readHistory(journal: Journal, { after = 0, limit = 500 }: HistoryQuery): Promise<HistoryPage> {
  if (!Number.isInteger(after) || after < 0 || !(limit >= 1)) {
    throw new ConfigError('history() takes a limit of 1 or more, and for `after` the `next` of an earlier page.');
  }
  const messages: Message[] = [];
  let cursor = Math.max(after, journal.state.clearedSeq - 1);
  for (;;) {
    const entries = (await journal.store.read(journal.sessionId, {
      after: cursor,
      limit: ENTRIES_PER_READ,
    })) as Entry[];
    for (const entry of entries) {
      if (!entry.scope && 'message' in entry && entry.message) {
        if (messages.length >= limit) return { messages, next: cursor };
        messages.push(entry.message);
      }
      cursor = entry.seq;
    }
    if (entries.length < ENTRIES_PER_READ) return { messages };
  }
}
