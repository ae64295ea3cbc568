/** Lets only a few pieces of work with one key go at a time, in the order in which they came. */
export class Lanes {
  readonly #width: number;
  readonly #byKey = new Map<string, { working: number; line: { resolve(): void; reject(error: unknown): void }[] }>();

  constructor(width: number) {
    this.#width = width;
  }

  async take<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
    const lanes = this.#byKey.get(key) ?? { working: 0, line: [] };
    this.#byKey.set(key, lanes);
    if (lanes.working < this.#width) lanes.working += 1;
    else await new Promise<void>((resolve, reject) => lanes.line.push({ resolve, reject }));
    try {
      return await work();
    } catch (error) {
      // A database that does not answer would otherwise make those behind time out one after another.
      for (const { reject } of lanes.line.splice(0)) reject(error);
      throw error;
    } finally {
      const next = lanes.line.shift();
      if (next) next.resolve();
      else if (--lanes.working === 0) this.#byKey.delete(key);
    }
  }
}
