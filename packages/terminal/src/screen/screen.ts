import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  CURSOR_MARKER,
  isKeyRelease,
  matchesKey,
  ProcessTerminal,
  setCapabilityOverrides,
} from '@earendil-works/pi-tui';
import { oneLine } from '../display/format.ts';
import { inert } from '../display/inert.ts';
import { createPalette } from '../display/palette.ts';
import { findCommand, listCommands } from '../interactive/commands/index.ts';
import type { Frontend } from '../interactive/frontend.ts';
import { parseLine } from '../interactive/lines.ts';
import { BELL, matchingChoices, type Prompt } from '../interactive/prompter.ts';
import type { Session } from '../interactive/session.ts';
import { Choices } from './choices.ts';
import { Completion } from './completion.ts';
import { InlineTui } from './inline-tui.ts';
import { Input } from './input.ts';
import { fit } from './layout.ts';
import { FRAME_MS, figuresOf, statusLines } from './status-line.ts';
import { Transcript } from './transcript.ts';

const LEAVE_HINT = 'Press Ctrl+C again to leave.';
const DRAFT_HINT = 'Your draft comes back after this.';

/** The full interface: a transcript that scrolls with the terminal, and under it the editor and the status. */
export class Screen extends Transcript implements Frontend {
  readonly #messageInput = new Input(this.tui, this.palette, (line) => this.#submit(line));
  /** A question has an editor of its own, so that a draft neither joins the answer nor is lost. */
  readonly #answerInput = new Input(this.tui, this.palette, (line) => this.#submit(line));
  #session: Session | undefined;
  #choices: Choices | undefined;
  #figures: string[] = [];
  #completingFor = '';
  #leaveArmed = false;
  #ticker: NodeJS.Timeout | undefined;

  constructor(color: boolean) {
    super(new InlineTui(new ProcessTerminal()), createPalette(color));
    // A link shows where it leads, since the model chose both its text and its target.
    setCapabilityOverrides({ hyperlinks: false });
  }

  async start(session: Session): Promise<void> {
    const { tui } = this;
    const earlier = await session.opened.conversations?.earlierInput?.().catch(() => []);
    for (const line of earlier ?? []) this.#messageInput.addToHistory(inert(line));
    this.#session = session;
    tui.addChild({ render: (width) => fit(this.#frame(session, width), width), invalidate() {} });
    tui.setFocus(this.#input);
    tui.addInputListener((key) => {
      if (isKeyRelease(key)) return undefined;
      tui.requestRender();
      return this.#onKey(session, key) ? { consume: true } : undefined;
    });
    this.refresh();
    tui.start();
  }

  async stop(): Promise<void> {
    const { tui } = this;
    clearInterval(this.#ticker);
    this.#session = undefined;
    this.endReply();
    tui.clear();
    tui.addChild({ render: () => [''], invalidate() {} });
    tui.renderNow();
    await tui.terminal.drainInput();
    tui.stop();
  }

  echo(line: string): void {
    this.print(`\n${this.palette.bold(`> ${line.replaceAll('\n', '\n  ')}`)}`);
  }

  showPrompt(prompt: Prompt | undefined): void {
    this.#choices = prompt && new Choices(prompt);
    // What was typed at a question that has gone must not answer the next one.
    this.#messageInput.insertTextAtCursor(this.#answerInput.take());
    this.tui.setFocus(this.#input);
    if (prompt) this.print(`\n${prompt.text}`);
    if (prompt?.ringsBell) this.tui.terminal.write(BELL);
    this.refresh();
  }

  refresh(): void {
    const session = this.#session;
    if (!session || session.leaving) return;
    this.#figures = figuresOf(session);
    this.#offerCompletions(session);
    clearInterval(this.#ticker);
    if (session.activity) this.#ticker = setInterval(() => this.tui.requestRender(), FRAME_MS);
    else this.forgetRunningCalls();
    this.tui.requestRender();
  }

  get #input(): Input {
    return this.#choices ? this.#answerInput : this.#messageInput;
  }

  #frame(session: Session, width: number): string[] {
    const { palette } = this;
    const typed = this.#input.getText();
    // During a run, frames come so often that one may meet a resize. With the cursor at the top, that leaves no trace.
    const editor = this.#input
      .render(width)
      .map((line) => (session.activity && !typed ? line.replaceAll(CURSOR_MARKER, '') : line));
    const controls = [
      ...(this.#choices?.render(typed, width, palette) ?? []),
      ...(this.#choices && this.#messageInput.getText() ? [palette.dim(DRAFT_HINT)] : []),
      ...editor,
      ...(this.#leaveArmed ? [LEAVE_HINT] : statusLines(session, this.#figures, width, palette)),
    ];
    // A running call's line would come between a question and its choices.
    if (this.#choices) return controls;
    return [...this.liveLines(width, this.tui.terminal.rows - 1 - controls.length), ...controls];
  }

  #submit(line: string): void {
    const prompt = this.#choices?.prompt;
    if (line && parseLine(line)?.kind !== 'command' && prompt?.read(line.trim()) !== undefined) {
      const { choices, searchable } = prompt;
      const choice = searchable ? matchingChoices(choices, line)[0] : choices.find(({ key }) => key === line);
      this.print(`${this.palette.cyan(`❯ ${choice?.label ?? oneLine(line, 200)}`)}\n`);
    } else if (line) {
      this.#messageInput.addToHistory(line);
    }
    void this.#session?.submit(line);
  }

  /** Whether the key was used up. The editor gets all others. */
  #onKey(session: Session, key: string): boolean {
    const input = this.#input;
    const draft = input.getText();
    const chosen = this.#choices?.chosen(draft);
    const wasArmed = this.#leaveArmed;
    this.#leaveArmed = false;
    if (matchesKey(key, 'ctrl+c')) {
      if (session.activity) void session.stop();
      else if (draft) input.setText('');
      else if (wasArmed) void session.leave();
      else this.#leaveArmed = true;
    } else if (matchesKey(key, 'escape') && !input.isShowingAutocomplete()) {
      void session.stop();
    } else if (matchesKey(key, 'ctrl+d') && !draft) {
      void session.leave();
    } else if (matchesKey(key, 'enter') && chosen) {
      input.setText('');
      this.#submit(chosen);
    } else if (matchesKey(key, 'enter') && this.#isWhole(session, draft)) {
      // The completion menu lags behind fast typing, and would put its own choice in place of a whole name.
      this.#submit(input.take());
    } else {
      return this.#choices?.move(key, draft) ?? false;
    }
    return true;
  }

  /** Whether a draft is a command's name, or ends with the name of a file. */
  #isWhole(session: Session, draft: string): boolean {
    if (draft.startsWith('/') && findCommand(session, draft.slice(1))) return true;
    const [, path] = /(?<!\S)@(\S+)$/.exec(draft) ?? [];
    return path !== undefined && !path.endsWith('/') && existsSync(resolve(session.root, path));
  }

  #offerCompletions(session: Session): void {
    const commands = listCommands(session).map(({ name, usage, description }) => ({
      name,
      argumentHint: usage && oneLine(usage),
      description: oneLine(description),
    }));
    const signature = [session.root, ...commands.map(({ name }) => name)].join();
    if (signature === this.#completingFor) return;
    this.#completingFor = signature;
    this.#messageInput.setAutocompleteProvider(new Completion(commands, session.root));
  }
}
