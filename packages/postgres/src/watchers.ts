/** How often a process repeats which topics it watches. One that has been silent for three times as long is gone. */
export const REPEAT_WATCHES_MS = 60_000;

/** Which other processes watch which topics, as far as this one has heard. */
export class RemoteWatchers {
  /** By topic and then by process: when it last said so. */
  readonly #heardAt = new Map<string, Map<string, number>>();

  add(topic: string, process: string): void {
    this.#heardAt.set(topic, (this.#heardAt.get(topic) ?? new Map()).set(process, performance.now()));
  }

  remove(topic: string, process: string): void {
    const processes = this.#heardAt.get(topic);
    if (processes?.delete(process) && !processes.size) this.#heardAt.delete(topic);
  }

  has(topic: string): boolean {
    return this.#heardAt.has(topic);
  }

  of(topic: string): Iterable<string> {
    return this.#heardAt.get(topic)?.keys() ?? [];
  }

  forgetSilent(): void {
    const oldest = performance.now() - 3 * REPEAT_WATCHES_MS;
    for (const [topic, processes] of this.#heardAt) {
      for (const [process, heardAt] of processes) if (heardAt < oldest) this.remove(topic, process);
    }
  }
}
