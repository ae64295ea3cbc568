/** An amount that one call adds to one running total. */
export interface LimitClaim {
  /** The name of the total. It stands for a limit and its `per` key, and can be of any length. */
  counter: string;
  /** The amount, as a whole number of units of 10⁻¹⁸. It does not fit in 64 bits. */
  amount: bigint;
  /** The largest total that the counter may reach, in the same units. Without it, the amount always fits. */
  max?: bigint;
  /** The time at which the amount stops counting, in epoch milliseconds. */
  expiresAt: number;
}

/** Who asks a store, and when. */
export interface LimitQuery {
  /** The id of the call that asks. What it has already reserved is never counted against it. */
  holder: string;
  /** The current time in epoch milliseconds. A store uses no clock of its own. */
  now: number;
}

/** What came of an attempt to reserve. */
export interface LimitReservation {
  /** Whether the claims were stored. */
  reserved: boolean;
  /** The total that other holders had on each claim's counter, in the order of the claims. */
  used: bigint[];
}

/**
 * The place where limits keep their running totals. Every session that shares a store shares its limits.
 * Check a store of your own with `limitStoreContract` from `@reins/policy/testing`.
 */
export interface LimitStore {
  /** Gives the total that other holders have on each counter, without the amounts that have expired. */
  used(counters: readonly string[], query: LimitQuery): Promise<bigint[]>;
  /**
   * Stores all of the claims if each one fits its `max`, and otherwise none. No other reservation, in any process,
   * may come between the check and the change. The claims replace what the holder had, and must survive a power cut
   * before this resolves. No two of them name the same counter. This is also the time to delete expired amounts.
   */
  reserve(claims: readonly LimitClaim[], query: LimitQuery): Promise<LimitReservation>;
  /** Gives back all that a holder has reserved. It does nothing if the holder has nothing. */
  release(holder: string): Promise<void>;
}

export function fits({ amount, max }: LimitClaim, used = 0n): boolean {
  return max === undefined || used + amount <= max;
}
