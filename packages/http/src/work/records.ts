import { ConfigError } from '@reins/core';
import type { RunHead } from '../ports/record-indexes.ts';
import type { RecordStore, RunRecord } from '../ports/record-store.ts';

function headOfRun({ id, attempt, request, idempotencyKey }: RunRecord): RunHead {
  return { id, kind: String(request.kind), attempt, bytes: Buffer.byteLength(JSON.stringify(request)), idempotencyKey };
}

const missing = (member: string) => () =>
  Promise.reject(new ConfigError(`This needs the member "${member}" of the record store, which does not have it.`));

/** What stands in for each optional member that a store leaves out. */
function fallbacksOf(store: RecordStore): Partial<RecordStore> {
  return {
    renameSession: missing('renameSession'),
    findSessions: missing('findSessions'),
    usageByDay: missing('usageByDay'),
    project: missing('project'),
    inbox: async (session) => (await store.unfinishedRuns(session)).map(headOfRun),
    async backlog() {
      const sessions = await store.busySessions(Number.MAX_SAFE_INTEGER);
      return sessions.map((session) => ({ session, hasInterruption: true }));
    },
    runState: (id) => store.run(id),
    async beginRun(id) {
      const attempt = await store.startRun(id);
      const run = attempt ? await store.run(id) : undefined;
      const session = run && (await store.session(run.session));
      if (!attempt || !run || !session) return undefined;
      const { lastEventSeq } = session;
      return { run: { ...run, attempt }, lastEventSeq, projectedSeq: undefined, mayHaveWritten: false };
    },
    projectedSeq: async () => undefined,
    unprojectedSessions: async () => [],
    checkHealth: async () => void (await store.session('')),
  };
}

/** The store with every optional member. Members are looked up at each call, since the store may be of any class. */
export function withFallbacks(store: RecordStore): Required<RecordStore> {
  const fallbacks = fallbacksOf(store);
  return new Proxy({} as Required<RecordStore>, {
    get: (_, name: keyof RecordStore) => store[name]?.bind(store) ?? fallbacks[name],
  });
}
