import { CURSOR_MARKER, TuiMainScreen, visibleWidth } from '@earendil-works/pi-tui';

const BEGIN_FRAME = '\x1b[?2026h';
const END_FRAME = '\x1b[?2026l';
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';
const ERASE_LINE = '\x1b[2K';
const ERASE_REST = '\x1b[K';
const ERASE_BELOW = '\x1b[J';
const RESET_STYLE = '\x1b[0m';

const up = (rows: number) => (rows > 0 ? `\x1b[${rows}A` : '');

/**
 * Writes finished lines once and leaves them to the terminal, and redraws only its children, which fit on the screen.
 * pi-tui's own renderer keeps the whole transcript, and erases the scrollback each time that it has to draw it again.
 */
export class InlineTui extends TuiMainScreen {
  #finished: string[] = [];
  #drawn = { lines: [] as string[], cursor: { row: 0, col: 0 }, width: 0, height: 0 };

  /** Adds lines to the scrollback, above the children. */
  commit(lines: readonly string[]): void {
    this.#finished = this.#finished.concat(lines);
    this.requestRender();
  }

  protected override doRender(): void {
    if (this.stopped) return;
    const { columns: width, rows: height } = this.terminal;
    const frame = this.render(width).slice(-Math.max(height - 1, 1));
    const lines = this.resolveFakeCursors(frame);
    // The terminal's own cursor is hidden, but an input method opens its window there.
    const cursor = this.extractCursorPosition(lines, height) ?? { row: 0, col: 0 };
    const [before, finished] = [this.#drawn, this.#finished];
    const next = { lines, cursor, width, height };
    if (!finished.length && JSON.stringify(next) === JSON.stringify(before)) return;

    const draw = (line: string) => ERASE_LINE + this.prepareTextLine(line.replaceAll(CURSOR_MARKER, '')) + RESET_STYLE;
    const leavesRows = width !== before.width || finished.length + lines.length < before.lines.length;
    this.terminal.write(
      [
        `${BEGIN_FRAME}\r${up(this.#rowsAboveCursor(width))}`,
        // The window may have narrowed without our knowing yet. A finished line then wraps onto a row that is not empty.
        finished.map((line) => `${draw(line)}${visibleWidth(line) < width ? ERASE_REST : ''}\r\n`).join(''),
        // A live line that wrapped would throw the count of rows off.
        WRAP_OFF + lines.map(draw).join('\r\n') + WRAP_ON,
        leavesRows && before.lines.length ? `\r\n${ERASE_BELOW}${up(1)}` : '',
        `${up(lines.length - 1 - cursor.row)}\x1b[${cursor.col + 1}G${END_FRAME}`,
      ].join(''),
    );
    [this.#drawn, this.#finished] = [next, []];
  }

  /** A terminal that narrows wraps the lines that it shows anew. */
  #rowsAboveCursor(width: number): number {
    const { lines, cursor } = this.#drawn;
    const rowsOf = (line: string) => Math.max(1, Math.ceil(visibleWidth(line) / width));
    return lines.slice(0, cursor.row).reduce((rows, line) => rows + rowsOf(line), Math.floor(cursor.col / width));
  }
}
