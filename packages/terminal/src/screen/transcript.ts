import { tailOf } from '@reins/core';
import type { Palette } from '../display/palette.ts';
import { type View, VOID_REPLY } from '../display/view.ts';
import type { InlineTui } from './inline-tui.ts';
import { lastBlockStart, renderMarkdown, wrap } from './layout.ts';

const LIVE_REPLY_LINES = 8;
const LIVE_OUTPUT_LINES = 6;
const LIVE_OUTPUT_CHARACTERS = 4000;

interface Reply {
  /** The part that has not gone to the scrollback. */
  text: string;
  isPartlyCommitted: boolean;
  drawn?: { width: number; lines: string[] };
}

/** The conversation on the screen. What is finished goes to the scrollback; the reply and running calls stay live. */
export class Transcript implements View {
  readonly palette: Palette;
  protected readonly tui: InlineTui;
  readonly #running = new Map<string, { title: string; output: string }>();
  #reply: Reply | undefined;

  constructor(tui: InlineTui, palette: Palette) {
    this.tui = tui;
    this.palette = palette;
  }

  print(text: string): void {
    this.tui.commit(wrap(text, this.#width));
  }

  printMarkdown(text: string): void {
    this.tui.commit(['', ...renderMarkdown(text, this.#width, this.palette), '']);
  }

  replyText(delta: string): void {
    const { text = '', isPartlyCommitted = false } = this.#reply ?? {};
    this.#reply = { text: text + delta, isPartlyCommitted };
    this.tui.requestRender();
  }

  endReply(): void {
    if (this.#reply) this.tui.commit(renderMarkdown(this.#reply.text, this.#width, this.palette));
    this.#reply = undefined;
  }

  discardReply(): void {
    if (this.#reply?.isPartlyCommitted) this.print(this.palette.dim(VOID_REPLY));
    this.#reply = undefined;
  }

  toolStarted(callId: string, title: string): void {
    this.#running.set(callId, { title, output: '' });
  }

  toolOutput(callId: string, text: string): void {
    const call = this.#running.get(callId);
    if (call) call.output = tailOf(call.output + text, LIVE_OUTPUT_CHARACTERS);
  }

  toolEnded(callId: string, { title, outcome, output }: { title: string; outcome: string; output?: string }): void {
    const lines = output === undefined ? this.#lastLines(this.#running.get(callId)?.output) : this.#quoted(output);
    this.#running.delete(callId);
    this.print([`→ ${title}`, ...lines, outcome].join('\n'));
  }

  protected forgetRunningCalls(): void {
    this.#running.clear();
  }

  /** The last `room` lines of what is still changing. */
  protected liveLines(width: number, room: number): string[] {
    const calls = [...this.#running.values()].flatMap(({ title, output }) => [
      `→ ${title}`,
      ...this.#lastLines(output),
    ]);
    const lines = [...this.#replyLines(width, room), ...calls];
    return lines.slice(Math.max(lines.length - room, 0));
  }

  get #width(): number {
    return this.tui.terminal.columns;
  }

  /** A reply that grows long hands its finished blocks to the scrollback, where no resize can disturb them. */
  #replyLines(width: number, room: number): string[] {
    const reply = this.#reply;
    if (!reply) return [];
    if (reply.drawn?.width === width) return reply.drawn.lines;
    let lines = renderMarkdown(reply.text, width, this.palette);
    const start = lines.length > Math.min(room, LIVE_REPLY_LINES) ? lastBlockStart(reply.text) : 0;
    if (start) {
      this.tui.commit([...renderMarkdown(reply.text.slice(0, start).trimEnd(), width, this.palette), '']);
      Object.assign(reply, { text: reply.text.slice(start), isPartlyCommitted: true });
      lines = renderMarkdown(reply.text, width, this.palette);
    }
    reply.drawn = { width, lines };
    return lines;
  }

  #lastLines(output = ''): string[] {
    return this.#quoted(output.trimEnd().split('\n').slice(-LIVE_OUTPUT_LINES).join('\n')).slice(-LIVE_OUTPUT_LINES);
  }

  #quoted(output: string): string[] {
    const lines = output.trim() ? wrap(output.trimEnd(), Math.max(this.#width - 4, 1)) : [];
    return lines.map((line) => this.palette.dim(`  │ ${line}`));
  }
}
