import { createInterface } from 'node:readline';
import { setImmediate as nextTick } from 'node:timers/promises';
import { LineView } from '../display/line-view.ts';
import type { Stdio } from '../host.ts';
import type { Frontend } from './frontend.ts';
import { BELL, type Prompt } from './prompter.ts';
import type { Session } from './session.ts';

/** Lines in, lines out, and no escape sequence. The terminal's own line editing does the rest. */
export class PlainFrontend extends LineView implements Frontend {
  readonly #stdio: Stdio;
  #session: Session | undefined;
  #close = () => {};
  #inviting = false;
  /** Piped lines that have not had their turn. */
  readonly #script: string[] = [];
  #playing: Promise<void> | undefined;

  constructor(stdio: Stdio) {
    super({ notes: stdio.stdout, replies: stdio.stdout, color: false });
    this.#stdio = stdio;
  }

  start(session: Session): void {
    this.#session = session;
    const lines = createInterface({ input: this.#stdio.stdin, terminal: false, crlfDelay: Infinity });
    let unfinished = '';
    lines.on('line', (line) => {
      const whole = unfinished + line;
      unfinished = whole.endsWith('\\') ? `${whole.slice(0, -1)}\n` : '';
      if (!unfinished) this.#receive(session, whole);
    });
    lines.on('close', async () => {
      if (unfinished) this.#receive(session, unfinished);
      if (!this.#stdio.stdin.isTTY) {
        session.prompter.close();
        await this.#playing;
        await session.idle();
      }
      await session.leave();
    });
    this.#close = () => lines.close();
    this.refresh();
  }

  stop(): void {
    this.#close();
  }

  override print(text: string): void {
    if (this.#inviting) this.#stdio.stdout.write('\n');
    this.#inviting = false;
    super.print(text);
  }

  echo(line: string, { queued }: { queued: boolean }): void {
    if (queued || !this.#stdio.stdin.isTTY) this.print(`> ${line}`);
  }

  showPrompt(prompt: Prompt | undefined): void {
    if (!prompt) return;
    if (prompt.ringsBell && this.#stdio.stdout.isTTY) this.#stdio.stdout.write(BELL);
    const choices = prompt.choices.map(({ key, label }) => `  ${key}  ${label}`);
    this.print([prompt.text, ...choices, prompt.hint].filter(Boolean).join('\n'));
  }

  refresh(): void {
    const session = this.#session;
    if (!session || session.activity || session.leaving || this.#inviting || !this.#stdio.stdin.isTTY) return;
    this.#inviting = true;
    this.#stdio.stdout.write('> ');
  }

  #receive(session: Session, line: string): void {
    this.#inviting = false;
    const urgent = session.activity && line.trim() === '/stop';
    if (this.#stdio.stdin.isTTY || urgent || session.prompter.current) {
      void session.submit(line).then(() => this.refresh());
      return;
    }
    this.#script.push(line);
    this.#playing ??= this.#play(session);
  }

  /**
   * Lines that came down the pipe together are a script: each waits for the one before, so none can answer a
   * question that its writer never saw. After a failure or a stop, the rest is held back. A line that arrives alone is treated as typed.
   */
  async #play(session: Session): Promise<void> {
    session.halted = false;
    await nextTick();
    for (let first = true; this.#script.length; first = false) {
      const line = this.#script.shift() as string;
      if (!first || session.prompter.current || session.mustWait(line)) await session.idle();
      await (session.halted ? session.submitAfterFailure(line) : session.submit(line));
    }
    this.#playing = undefined;
  }
}
