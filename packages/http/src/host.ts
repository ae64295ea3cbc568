import { Endings } from './live/endings.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import type { Settings } from './options.ts';
import type { RecordStore } from './ports/record-store.ts';
import type { WebhookSender } from './webhooks/sender.ts';
import { Dispatcher } from './work/dispatcher.ts';
import { withFallbacks } from './work/records.ts';
import { RunningCalls } from './work/running-calls.ts';
import { Suspects } from './work/suspects.ts';

/** What the routes and the workers of one server share. */
export interface Host extends Settings {
  /** The backend's records, with a stand-in for each optional member that they lack. */
  records: Required<RecordStore>;
  metrics: Metrics;
  dispatcher: Dispatcher;
  endings: Endings;
  calls: RunningCalls;
  suspects: Suspects;
  /** Absent when the server sends no webhooks. */
  webhooks?: WebhookSender;
  /** Aborts when shutdown begins: no more work is taken. */
  draining: AbortSignal;
  /** Aborts when the time to finish is up: what still runs is left for another process. */
  stopped: AbortSignal;
  /** By tenant. */
  openStreams: Map<string, number>;
}

export function createHost(settings: Settings, given: Pick<Host, 'draining' | 'stopped' | 'webhooks'>): Host {
  const calls = new RunningCalls(settings.limits.stuckCallMs);
  const host = {
    ...settings,
    ...given,
    records: withFallbacks(settings.backend.records),
    endings: new Endings(),
    calls,
    suspects: new Suspects(),
    openStreams: new Map(),
  } as Host;
  host.dispatcher = new Dispatcher(host);
  host.metrics = createMetrics({
    calls: () => calls.count(),
    waitingSessions: () => host.dispatcher.scheduler.heldBack.reduce((sum, { waiting }) => sum + waiting, 0),
  });
  return host;
}

/** Rejects when a store cannot take work, as on a full disk or with no connection left. */
export async function checkStores({ records, backend }: Host): Promise<void> {
  await records.checkHealth();
  await backend.sessionStore.checkHealth?.();
}
