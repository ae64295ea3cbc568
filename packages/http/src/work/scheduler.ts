/** Beyond its workers, a process has this part of their number in reserve, for tenants with less than an equal share. */
const RESERVE = 1 / 8;
const LIGHT_LOAD = 0.25;
/** While a tenant with less work is about, the others start one session in this many turns of the event loop. */
const TURNS_PER_START = 16;
/** How long a tenant counts as being about after its last start. */
const ABOUT_FOR_MS = 2000;
/** For this long after a tenant has started its only session, the others leave `YIELD_MS` between their starts. */
const HEAD_START_MS = 50;
const YIELD_MS = 10;

interface Share {
  tenant: string;
  working: number;
  line: (() => Promise<void>)[];
}

const isLone = ({ working, line }: Share) => working + line.length === 1;
const comesFirst = (share: Share, other: Share) => share.working < other.working || (isLone(share) && !isLone(other));

/**
 * Shares a process's workers, and its event loop, between tenants. The tenant with the fewest at work goes first.
 * Turns of the event loop take no time while it is idle, so pacing by them slows nobody until it is busy.
 */
export class Scheduler {
  readonly #workers: number;
  readonly #shares = new Map<string, Share>();
  /** The shares whose line is not empty, in the order in which they are next served. */
  readonly #waiting = new Set<Share>();
  #working = 0;
  #tenantsAtWork = 0;
  /** The last start, and when any other tenant last started. */
  #last = { tenant: '', at: -Infinity, otherAt: -Infinity };
  /** The last start of a tenant's only session. */
  #lastLone = { tenant: '', at: -Infinity };
  #isPaused = false;

  constructor(workers: number) {
    this.#workers = workers;
  }

  get free(): number {
    return Math.max(0, this.#workers - this.#working);
  }

  /** The tenants whose sessions wait because they have their share of the workers. */
  get heldBack(): { tenant: string; working: number; waiting: number }[] {
    return [...this.#shares]
      .filter(([, { working, line }]) => line.length && !this.#fits(working))
      .map(([tenant, { working, line }]) => ({ tenant, working, waiting: line.length }));
  }

  /** Whether no other process could do better: it is the tenant's only session here, or few workers are claimed. */
  isLightlyLoaded(tenant: string): boolean {
    const share = this.#shares.get(tenant);
    if (!share && this.free > 0) return true;
    return this.#working + (share?.line.length ?? 0) < this.#workers * LIGHT_LOAD;
  }

  /** Runs `work`, which must not reject, when it is this tenant's turn. */
  add(tenant: string, work: () => Promise<void>): void {
    const share = this.#shares.get(tenant) ?? { tenant, working: 0, line: [] };
    this.#shares.set(tenant, share);
    share.line.push(async () => {
      const { at, otherAt } = this.#last;
      this.#last = { tenant, at: performance.now(), otherAt: this.#last.tenant === tenant ? otherAt : at };
      await work();
      this.#working -= 1;
      share.working -= 1;
      if (!share.working) this.#tenantsAtWork -= 1;
      if (!share.working && !share.line.length) this.#shares.delete(tenant);
      this.#startNext();
    });
    this.#waiting.add(share);
    this.#startNext();
  }

  /** Calls that hang never give their workers back, so a tenant that comes later must not depend on that. */
  #fits(working: number): boolean {
    if (this.free > 0) return true;
    if (!working) return this.#tenantsAtWork < this.#workers;
    const reserveLeft = this.#workers * (1 + RESERVE) - this.#working;
    return working < Math.min(Math.floor(this.#workers / this.#tenantsAtWork), reserveLeft);
  }

  #startNext(): void {
    while (this.#waiting.size && (this.free > 0 || this.#tenantsAtWork < this.#workers)) {
      const share = [...this.#waiting].reduce((least, other) => (comesFirst(other, least) ? other : least));
      const isPaced = !isLone(share) && performance.now() - this.#last.otherAt < ABOUT_FOR_MS;
      if (!this.#fits(share.working) || (isPaced && this.#isPaused)) return;
      if (isPaced) this.#pause(share);
      if (isLone(share)) this.#lastLone = { tenant: share.tenant, at: performance.now() };
      const start = share.line.shift();
      this.#waiting.delete(share);
      if (share.line.length) this.#waiting.add(share);
      this.#working += 1;
      if (!share.working) this.#tenantsAtWork += 1;
      share.working += 1;
      void start?.();
    }
  }

  #pause({ tenant }: Share): void {
    const resumeAfter = (turns: number) => {
      if (turns > 0) return void setImmediate(resumeAfter, turns - 1);
      this.#isPaused = false;
      this.#startNext();
    };
    this.#isPaused = true;
    const lone = this.#lastLone;
    if (lone.tenant !== tenant && performance.now() - lone.at < HEAD_START_MS) setTimeout(resumeAfter, YIELD_MS, 0);
    else resumeAfter(TURNS_PER_START);
  }
}
