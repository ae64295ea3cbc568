const MAX_MESSAGES = 8;
const MAX_KILOBYTES = 40;

/** Messages typed during a run. */
export class MessageQueue {
  readonly #messages: string[] = [];
  #paused = false;

  get messages(): readonly string[] {
    return this.#messages;
  }

  get paused(): boolean {
    return this.#paused;
  }

  add(text: string): void {
    if (Buffer.byteLength(text) > MAX_KILOBYTES * 1024) {
      throw new Error(`Not queued: the message is over ${MAX_KILOBYTES} KB. Send it when the run has ended.`);
    }
    if (this.#messages.length >= MAX_MESSAGES) {
      throw new Error(`Not queued: ${MAX_MESSAGES} messages are waiting already. Make room with /drop, or wait.`);
    }
    this.#messages.push(text);
  }

  /** For a message that the agent did not take. */
  putBack(text: string): void {
    this.#messages.unshift(text);
  }

  /** For a piped line that follows a failure. Its writer cannot be told to wait, so no limit applies. */
  hold(text: string): void {
    this.#messages.push(text);
    this.#paused = true;
  }

  take(): string | undefined {
    return this.#paused ? undefined : this.#messages.shift();
  }

  drop(start: number, count: number): void {
    this.#messages.splice(start, count);
    this.#paused &&= this.#messages.length > 0;
  }

  /** An empty queue has nothing to hold back, and stays open. */
  pause(): void {
    this.#paused = this.#messages.length > 0;
  }

  resume(): void {
    this.#paused = false;
  }
}
