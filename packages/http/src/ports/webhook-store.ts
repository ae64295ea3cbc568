/** A webhook that has not been delivered yet. */
export interface WebhookDelivery {
  /** The `webhook-id` header, which is the same for every attempt. */
  id: string;
  /** The request's body, as JSON text. */
  body: string;
  /** The time of the event, in epoch milliseconds. The first attempt is due then. */
  createdAt: number;
}

/** The outbox of webhooks. Each method is atomic, also between processes, and what it wrote survives a crash. */
export interface WebhookStore {
  /** Adds deliveries. One whose id is already there changes nothing. */
  add(deliveries: readonly WebhookDelivery[]): Promise<void>;
  /**
   * Takes up to `limit` of the deliveries that are due at `now`, those that have been due longest first. It counts an
   * attempt for each and makes it due again at `until`, so that another process sends it should this one die.
   */
  claim(claim: { now: number; until: number; limit: number }): Promise<(WebhookDelivery & { attempts: number })[]>;
  /** Sets when a delivery is next due. It does nothing when the delivery is gone. */
  reschedule(id: string, dueAt: number): Promise<void>;
  /** Erases a delivery that has arrived or has been given up. */
  remove(id: string): Promise<void>;
}
