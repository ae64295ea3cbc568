import { createPalette, type Palette } from './palette.ts';
import { type View, VOID_REPLY } from './view.ts';

type Stream = NodeJS.WritableStream;

/** Only ever appends, so it suits a pipe, a log or a screen reader. */
export class LineView implements View {
  readonly palette: Palette;
  readonly #notes: Stream;
  readonly #replies: Stream | undefined;
  /** The stream whose last line is unfinished. */
  #midLine: Stream | undefined;
  #replying = false;
  /** The call whose title is the latest one on the screen. */
  #latestCall: string | undefined;

  constructor({ notes, replies, color }: { notes: Stream; replies: Stream | undefined; color: boolean }) {
    this.palette = createPalette(color);
    this.#notes = notes;
    this.#replies = replies;
  }

  print(text: string): void {
    this.endReply();
    this.#latestCall = undefined;
    this.#notes.write(`${text}\n`);
  }

  printMarkdown(text: string): void {
    this.print(text.trimEnd());
  }

  replyText(delta: string): void {
    if (!this.#replies) return;
    if (!this.#replying) this.endReply();
    this.#replying = true;
    this.#write(this.#replies, delta);
  }

  endReply(): void {
    this.#replying = false;
    if (this.#midLine) this.#write(this.#midLine, '\n');
  }

  discardReply(): void {
    if (this.#replying) this.print(this.palette.dim(VOID_REPLY));
  }

  toolStarted(callId: string, title: string): void {
    this.print(`→ ${title}`);
    this.#latestCall = callId;
  }

  toolOutput(_callId: string, text: string): void {
    const lines = text.split(/(?<=\n)/).map((line, index) => (index === 0 && this.#midLine ? line : `  │ ${line}`));
    if (text) this.#write(this.#notes, lines.join(''));
  }

  toolEnded(callId: string, { title, outcome }: { title: string; outcome: string }): void {
    this.print(this.#latestCall === callId ? outcome : `→ ${title}\n${outcome}`);
  }

  #write(stream: Stream, text: string): void {
    if (!text) return;
    stream.write(text);
    this.#midLine = text.endsWith('\n') ? undefined : stream;
  }
}
