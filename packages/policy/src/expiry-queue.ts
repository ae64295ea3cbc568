/** A binary heap that gives up its items in the order in which they expire. */
export class ExpiryQueue<Item extends { expiresAt: number }> {
  readonly #items: Item[] = [];

  add(item: Item): void {
    let index = this.#items.length;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (this.#expiryAt(parent) <= item.expiresAt) break;
      this.#items[index] = this.#items[parent] as Item;
      index = parent;
    }
    this.#items[index] = item;
  }

  *takeExpired(now: number): Generator<Item> {
    while (this.#items.length > 0 && this.#expiryAt(0) <= now) yield this.#takeFirst();
  }

  #takeFirst(): Item {
    const first = this.#items[0] as Item;
    const last = this.#items.pop() as Item;
    if (this.#items.length === 0) return first;
    let index = 0;
    for (;;) {
      const left = 2 * index + 1;
      const child = this.#expiryAt(left + 1) < this.#expiryAt(left) ? left + 1 : left;
      if (this.#expiryAt(child) >= last.expiresAt) break;
      this.#items[index] = this.#items[child] as Item;
      index = child;
    }
    this.#items[index] = last;
    return first;
  }

  #expiryAt(index: number): number {
    return this.#items[index]?.expiresAt ?? Number.POSITIVE_INFINITY;
  }
}
