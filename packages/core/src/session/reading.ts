import type { Activity, AuditRecord, StoredCall } from '../audit.ts';
import type { SessionStore } from '../ports/session-store.ts';
import type { Usage } from '../usage.ts';
import { applyAndProject } from './activity.ts';
import { CallLog, type LoggedCall, parseResult } from './call-log.ts';
import type { Entry, SessionState } from './entries.ts';
import { applyEntry, emptyState, isStartingPoint, union } from './fold.ts';
import { conversationOf, HOST_SCOPE } from './scopes.ts';

const ENTRIES_PER_READ = 500;

/** A journal's entries from the one that follows `after`, a page at a time. */
export async function* readEntries(
  store: SessionStore,
  sessionId: string,
  after = 0,
  limit = ENTRIES_PER_READ,
): AsyncGenerator<Entry> {
  for (let cursor = after; ; cursor += limit) {
    const entries = (await store.read(sessionId, { after: cursor, limit })) as Entry[];
    yield* entries;
    if (entries.length < limit) return;
  }
}

/** The entries that give the state at `seq`, and all later ones: from the latest snapshot, if that is early enough. */
async function* readFromSnapshot(store: SessionStore, sessionId: string, seq: number): AsyncGenerator<Entry> {
  const snapshotSeq = seq > 0 ? ((await store.info(sessionId))?.snapshotSeq ?? 0) : 0;
  if (snapshotSeq > 0 && snapshotSeq <= seq) {
    const entries = readEntries(store, sessionId, snapshotSeq - 1);
    const { value: first } = await entries.next();
    if (isStartingPoint(first)) {
      yield first;
      return yield* entries;
    }
  }
  yield* readEntries(store, sessionId);
}

export async function readState(store: SessionStore, sessionId: string): Promise<SessionState> {
  const state = emptyState();
  for await (const entry of readFromSnapshot(store, sessionId, Number.POSITIVE_INFINITY)) applyEntry(state, entry);
  return state;
}

/** Reads a stored session's usage, and the untrusted tools that it has seen, without building an agent. */
export async function readSession(
  store: SessionStore,
  sessionId: string,
): Promise<{ usage: Usage; untrusted: readonly string[] }> {
  const { usage, main } = await readState(store, sessionId);
  return { usage, untrusted: main.untrusted ?? [] };
}

/** What a reader of journals can be told about the tools. */
interface AuditOptions {
  /** Says whether a tool is a write. Journals of version 1 did not record that for calls that never started. */
  isWrite?(name: string): boolean | undefined;
}

interface ActivityQuery extends AuditOptions {
  /** The number of the last entry whose facts you have. The default is 0. */
  after?: number;
}

interface CallsQuery {
  /** The tools whose results count as untrusted in journals that did not record it. */
  untrustedTools?: readonly string[];
}

/**
 * Reads the facts in a stored session's entries after the one numbered `after`. `seq` is the last entry's number:
 * keep it with whatever you make of the facts, and pass it as `after` the next time.
 */
export async function readActivity(
  store: SessionStore,
  sessionId: string,
  { after = 0, isWrite }: ActivityQuery = {},
): Promise<{ activity: Activity[]; seq: number }> {
  const state = emptyState();
  const activity: Activity[] = [];
  let seq = 0;
  for await (const entry of readFromSnapshot(store, sessionId, after)) {
    if (entry.seq <= after) applyEntry(state, entry);
    else activity.push(...applyAndProject(state, entry, { sessionId, isWrite }));
    seq = entry.seq;
  }
  return { activity, seq };
}

/** Reads the account of a stored session's writes, oldest first, without building an agent. */
export async function readAudit(
  store: SessionStore,
  sessionId: string,
  { isWrite }: AuditOptions = {},
): Promise<AuditRecord[]> {
  const { activity } = await readActivity(store, sessionId, { isWrite });
  const records = activity.flatMap((fact) => (fact.type === 'audit' ? [fact.record] : []));
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

type Setting = Pick<StoredCall, 'context' | 'untrusted' | 'undoOf' | 'clearedSeq'>;

/** Reads every call of a stored session, in the order in which the gate judged them, with what was known at the time. */
export async function readCalls(
  store: SessionStore,
  sessionId: string,
  { untrustedTools = [] }: CallsQuery = {},
): Promise<StoredCall[]> {
  const [state, log, settings] = [emptyState(), new CallLog(), new Map<LoggedCall, Setting>()];
  for await (const entry of readEntries(store, sessionId)) {
    for (const call of log.add(entry)) {
      const scope = entry.type === 'write_started' ? entry.write.scope : entry.scope;
      const { turn } = conversationOf(state, scope);
      const { untrusted, unmarked } = conversationOf(state, scope === HOST_SCOPE ? undefined : scope);
      const byName = unmarked?.filter((name) => untrustedTools.includes(name));
      const { clearedSeq } = state;
      settings.set(call, {
        context: turn?.context,
        undoOf: turn?.undoOf,
        untrusted: union(untrusted, byName),
        clearedSeq,
      });
    }
    applyEntry(state, entry);
  }
  const calls = Array.from(settings, ([{ text, marks, endedAt, shown, ...call }, setting]) => ({
    ...call,
    ...setting,
    result: text === undefined ? undefined : parseResult(text),
    resultUntrusted: marks ? marks.length > 0 : untrustedTools.includes(call.name),
  }));
  return calls.sort((one, other) => one.seq - other.seq);
}
