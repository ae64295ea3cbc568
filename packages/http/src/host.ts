import type { Metrics } from './metrics.ts';
import type { Settings } from './options.ts';
import type { WebhookSender } from './webhooks/sender.ts';

/** What the routes and the workers of one server share. */
export interface Host extends Settings {
  metrics: Metrics;
  /** Absent when the server sends no webhooks. */
  webhooks?: WebhookSender;
  /** Aborts when shutdown begins: no more work is taken. */
  draining: AbortSignal;
  /** Aborts when the time to finish is up: what still runs is left for another process. */
  stopped: AbortSignal;
  /** By tenant. */
  openStreams: Map<string, number>;
}
