import { createInterface } from 'node:readline';
import { LineView } from '../display/line-view.ts';
import type { Stdio } from '../host.ts';
import type { Frontend } from './frontend.ts';
import { BELL, type Prompt } from './prompter.ts';
import { Script } from './script.ts';
import type { Session } from './session.ts';

/** Lines in, lines out, and no escape sequence. The terminal's own line editing does the rest. */
export class PlainFrontend extends LineView implements Frontend {
  readonly #stdio: Stdio;
  #session: Session | undefined;
  #close = () => {};
  #awaitsInput = false;

  constructor(stdio: Stdio) {
    super({ notes: stdio.stdout, replies: stdio.stdout, color: false });
    this.#stdio = stdio;
  }

  start(session: Session): void {
    this.#session = session;
    const lines = createInterface({ input: this.#stdio.stdin, terminal: false, crlfDelay: Infinity });
    const script = new Script(session);
    let unfinished = '';
    lines.on('line', (line) => {
      const whole = unfinished + line;
      unfinished = whole.endsWith('\\') ? `${whole.slice(0, -1)}\n` : '';
      if (!unfinished) this.#receive(session, script, whole);
    });
    lines.on('close', async () => {
      if (unfinished) this.#receive(session, script, unfinished);
      if (!this.#stdio.stdin.isTTY) {
        session.prompter.close();
        await script.finish();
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
    if (this.#awaitsInput) this.#stdio.stdout.write('\n');
    this.#awaitsInput = false;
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
    if (!session || session.activity || session.leaving || this.#awaitsInput || !this.#stdio.stdin.isTTY) return;
    this.#awaitsInput = true;
    this.#stdio.stdout.write('> ');
  }

  #receive(session: Session, script: Script, line: string): void {
    this.#awaitsInput = false;
    const urgent = session.activity && line.trim() === '/stop';
    if (this.#stdio.stdin.isTTY || urgent || session.prompter.current) {
      void session.submit(line).then(() => this.refresh());
      return;
    }
    script.add(line);
  }
}
