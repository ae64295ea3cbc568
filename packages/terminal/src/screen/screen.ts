import {
  CombinedAutocompleteProvider,
  type Component,
  Container,
  Editor,
  isKeyRelease,
  matchesKey,
  ProcessTerminal,
  setCapabilityOverrides,
  TuiMainScreen,
} from '@earendil-works/pi-tui';
import { tailOf } from '@reins/core';
import { oneLine } from '../display/format.ts';
import { createPalette, type Palette } from '../display/palette.ts';
import { findCommand, listCommands, parseCommand } from '../interactive/commands/index.ts';
import type { Frontend } from '../interactive/frontend.ts';
import type { Prompt } from '../interactive/prompter.ts';
import type { Session } from '../interactive/session.ts';
import { live, paragraph, type Reply, streamingReply, wrap } from './components.ts';
import { FRAME_MS, figuresOf, statusLine } from './status-line.ts';

const LIVE_OUTPUT_LINES = 6;
const LIVE_OUTPUT_CHARACTERS = 4000;
const LEAVE_HINT = 'Press Ctrl+C again to leave.';

/** The full interface: a transcript that scrolls with the terminal, and under it what is live, the editor and the status. */
export class Screen implements Frontend {
  readonly palette: Palette;
  readonly #tui = new TuiMainScreen(new ProcessTerminal());
  readonly #transcript = new Container();
  readonly #editor: Editor;
  readonly #running = new Map<string, { title: string; output: string }>();
  #session: Session | undefined;
  #reply: Reply | undefined;
  #prompt: Prompt | undefined;
  /** No choice is selected at first, so that an Enter meant for something else answers nothing. */
  #selected: number | undefined;
  #figures = '';
  #completingFor = '';
  #leaveArmed = false;
  #ticker: NodeJS.Timeout | undefined;

  constructor(color: boolean) {
    this.palette = createPalette(color);
    const { cyan, dim } = this.palette;
    const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
    this.#editor = new Editor(this.#tui, { borderColor: dim, selectList });
  }

  start(session: Session): void {
    // A link shows where it leads, since the model chose both its text and its target.
    setCapabilityOverrides({ hyperlinks: false });
    this.#session = session;
    const tui = this.#tui;
    tui.addChild(this.#transcript);
    tui.addChild(live((width) => [...this.#runningLines(), ...this.#choiceLines(width)]));
    tui.addChild(live((width) => this.#editor.render(Math.max(width, 4))));
    tui.addChild(live(() => [this.#leaveArmed ? LEAVE_HINT : statusLine(session, this.#figures, this.palette)]));
    tui.setFocus(this.#editor);
    tui.addInputListener((key) => {
      if (isKeyRelease(key)) return undefined;
      tui.requestRender();
      return this.#onKey(session, key) ? { consume: true } : undefined;
    });
    this.#editor.onSubmit = (line) => this.#submit(session, line);
    this.refresh();
    tui.start();
  }

  async stop(): Promise<void> {
    clearInterval(this.#ticker);
    this.#session = undefined;
    this.#tui.clear();
    this.#tui.addChild(this.#transcript);
    // pi-tui writes a space at the cursor as it stops, which must not land on the transcript.
    this.#tui.addChild(live(() => ['']));
    this.#tui.renderNow();
    await this.#tui.terminal.drainInput();
    this.#tui.stop();
  }

  print(text: string): void {
    // What is said during a reply, such as a command's answer, goes under it, and the reply's Markdown stays whole.
    this.#append(paragraph(text));
  }

  echo(line: string): void {
    this.print(`\n${this.palette.bold(`> ${line.replaceAll('\n', '\n  ')}`)}`);
  }

  replyText(delta: string): void {
    if (!this.#reply) {
      this.#reply = streamingReply(this.palette);
      this.#append(this.#reply);
    }
    this.#reply.append(delta);
    this.#tui.requestRender();
  }

  endReply(): void {
    this.#reply = undefined;
  }

  discardReply(): void {
    if (this.#reply) this.#transcript.removeChild(this.#reply);
    this.endReply();
  }

  toolStarted(callId: string, title: string): void {
    this.#running.set(callId, { title, output: '' });
  }

  toolOutput(callId: string, text: string): void {
    const call = this.#running.get(callId);
    if (call) call.output = tailOf(call.output + text, LIVE_OUTPUT_CHARACTERS);
  }

  toolEnded(callId: string, title: string, outcome: string): void {
    const output = this.#outputLines(this.#running.get(callId)?.output ?? '');
    this.#running.delete(callId);
    this.print([`→ ${title}`, ...output, outcome].join('\n'));
  }

  showPrompt(prompt: Prompt | undefined): void {
    this.#prompt = prompt;
    this.#selected = undefined;
    if (prompt) this.print(`\n${prompt.text}`);
    this.refresh();
  }

  refresh(): void {
    const session = this.#session;
    if (!session || session.leaving) return;
    this.#figures = figuresOf(session);
    this.#offerCompletions(session);
    clearInterval(this.#ticker);
    if (session.activity) this.#ticker = setInterval(() => this.#tui.requestRender(), FRAME_MS);
    else this.#running.clear();
    this.#tui.requestRender();
  }

  #append(component: Component): void {
    this.#transcript.addChild(component);
    this.#tui.requestRender();
  }

  #submit(session: Session, line: string): void {
    const prompt = this.#prompt;
    if (line && !parseCommand(line) && prompt?.read(line) !== undefined) {
      const answer = prompt.choices.find(({ key }) => key === line)?.label ?? oneLine(line, 200);
      this.print(`${this.palette.cyan(`❯ ${answer}`)}\n`);
    } else if (line) {
      this.#editor.addToHistory(line);
    }
    void session.submit(line);
  }

  /** Whether the key was used up. The editor gets all others. */
  #onKey(session: Session, key: string): boolean {
    const editor = this.#editor;
    const draft = editor.getText();
    const wasArmed = this.#leaveArmed;
    this.#leaveArmed = false;
    if (matchesKey(key, 'ctrl+c')) {
      if (session.activity) void session.stop();
      else if (draft) editor.setText('');
      else if (wasArmed) void session.leave(0);
      else this.#leaveArmed = true;
    } else if (matchesKey(key, 'escape') && !editor.isShowingAutocomplete()) {
      void session.stop();
    } else if (matchesKey(key, 'ctrl+d') && !draft) {
      void session.leave(0);
    } else if (matchesKey(key, 'enter') && draft.startsWith('/') && findCommand(session, draft.slice(1))) {
      // The completion menu lags behind fast typing, and would put its own choice in place of a whole name.
      editor.setText('');
      this.#submit(session, draft);
    } else {
      return !draft && this.#onChoiceKey(session, key);
    }
    return true;
  }

  #onChoiceKey(session: Session, key: string): boolean {
    const choices = this.#prompt?.choices ?? [];
    if (!choices.length) return false;
    const chosen = choices[this.#selected ?? -1];
    if (matchesKey(key, 'down')) this.#selected = ((this.#selected ?? -1) + 1) % choices.length;
    else if (matchesKey(key, 'up')) this.#selected = (this.#selected || choices.length) - 1;
    else if (matchesKey(key, 'enter') && chosen) this.#submit(session, chosen.key);
    else return false;
    return true;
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
    this.#editor.setAutocompleteProvider(new CombinedAutocompleteProvider(commands, session.root));
  }

  #outputLines(output: string): string[] {
    const lines = output ? output.trimEnd().split('\n').slice(-LIVE_OUTPUT_LINES) : [];
    return lines.map((line) => this.palette.dim(`  │ ${line.replaceAll('\t', '   ')}`));
  }

  #runningLines(): string[] {
    return [...this.#running.values()].flatMap(({ title, output }) => [`→ ${title}`, ...this.#outputLines(output)]);
  }

  #choiceLines(width: number): string[] {
    if (!this.#prompt) return [];
    const { bold, cyan, dim } = this.palette;
    const { choices, hint } = this.#prompt;
    const lines = choices.map(({ key, label }, index) =>
      index === this.#selected ? cyan(`❯ ${key}  ${label}`) : `  ${bold(key)}  ${label}`,
    );
    const keys = choices.length ? 'Type a key or pick with ↑↓, then Enter.' : '';
    return wrap([...lines, dim([keys, hint, 'Esc stops.'].filter(Boolean).join(' '))].join('\n'), width);
  }
}
