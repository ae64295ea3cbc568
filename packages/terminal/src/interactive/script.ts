import { setImmediate as nextTick } from 'node:timers/promises';
import { oneLine } from '../display/format.ts';
import { messagesOn } from '../display/view.ts';
import { findCommand } from './commands/index.ts';
import { parseLine } from './lines.ts';
import type { Session } from './session.ts';

/**
 * Lines that came down a pipe together. Each waits for the one before, so none can answer a question that its writer
 * never saw. After a failure or a stop, the rest is held back. A line that arrives alone is treated as typed.
 */
export class Script {
  readonly #session: Session;
  readonly #lines: string[] = [];
  #playing: Promise<void> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  add(line: string): void {
    this.#lines.push(line);
    this.#playing ??= this.#play();
  }

  /** Resolves when every line has had its turn, and the work that they started has ended. */
  async finish(): Promise<void> {
    await this.#playing;
    await this.#session.idle();
  }

  async #play(): Promise<void> {
    const session = this.#session;
    session.halted = false;
    await nextTick();
    for (let first = true; this.#lines.length; first = false) {
      const line = this.#lines.shift() as string;
      if (!first || session.prompter.current || this.#mustWait(line)) await session.idle();
      await (session.halted ? this.#submitAfterFailure(line) : session.submit(line));
    }
    this.#playing = undefined;
  }

  /** Whether a line would be refused, or would cut the run short, if it were submitted during one. */
  #mustWait(input: string): boolean {
    const line = parseLine(input);
    if (line?.kind !== 'command') return line?.kind === 'shell';
    const command = findCommand(this.#session, line.name);
    return Boolean(command?.leaves) || command?.duringRun(line.args) === false;
  }

  /** A message waits in the paused queue, and only a harmless command runs. */
  async #submitAfterFailure(input: string): Promise<void> {
    const session = this.#session;
    const { warn } = messagesOn(session.view);
    const line = parseLine(input);
    if (!line || session.leaving) return;
    if (line.kind === 'message') {
      const wasPaused = session.queue.paused;
      session.queue.hold(line.text);
      if (!wasPaused) warn('The queue is paused, since an earlier line did not succeed. /next goes on.');
      return;
    }
    if (line.kind === 'command') {
      const command = findCommand(session, line.name);
      if (command?.repairs || command?.duringRun(line.args)) return session.submit(input);
    }
    session.scriptExit.noteSkippedLine();
    warn(`Not run, since an earlier line did not succeed: ${oneLine(input)}`);
  }
}
