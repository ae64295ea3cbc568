import { stripVTControlCharacters } from 'node:util';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these move a terminal's cursor, or erase
const MOVES = /\r(?!\n)|\x08|\x1b\[\d{0,4}[A-GJK]/;
const PIECES = new RegExp(`(\\n|${MOVES.source})`);
/** The cursor cannot be sent further than on a real screen, so a few bytes never become many. */
const SCREEN = { rows: 200, columns: 200 };

const printable = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');

/** What a person would see in a terminal: no colours or control characters, and only the last state of a redrawn line. */
export function screenText(output: string): string {
  if (!MOVES.test(output)) return printable(output);
  const screen = new Screen();
  for (const [index, piece] of output.split(PIECES).entries()) {
    if (index % 2) screen.control(piece);
    else if (piece) screen.write(printable(piece));
  }
  return screen.text();
}

class Screen {
  readonly #lines: string[][] = [[]];
  #row = 0;
  #column = 0;

  get #line(): string[] {
    return this.#lines[this.#row] as string[];
  }

  write(text: string): void {
    const line = this.#line;
    while (text && line.length < this.#column) line.push(' ');
    for (const character of text) line[this.#column++] = character;
  }

  control(code: string): void {
    if (code === '\n') {
      if (this.#row === this.#lines.length - 1) this.#lines.push([]);
      this.#moveTo(this.#row + 1, 0);
    } else if (code === '\r') this.#column = 0;
    else if (code === '\b') this.#moveTo(this.#row, this.#column - 1);
    else this.#escape(code.slice(-1), Number(code.slice(2, -1)));
  }

  text(): string {
    return this.#lines.map((line) => line.join('')).join('\n');
  }

  #escape(letter: string, parameter: number): void {
    const [row, column, count] = [this.#row, this.#column, parameter || 1];
    if (letter === 'A' || letter === 'F') this.#moveTo(row - count, letter === 'A' ? column : 0);
    else if (letter === 'B' || letter === 'E') this.#moveTo(row + count, letter === 'B' ? column : 0);
    else if (letter === 'C' || letter === 'D') this.#moveTo(row, letter === 'C' ? column + count : column - count);
    else if (letter === 'G') this.#moveTo(row, count - 1);
    else if (letter === 'K') this.#eraseInLine(parameter);
    // Clearing the whole screen erases nothing here, since a person could still scroll back.
    else if (parameter === 0) {
      this.#eraseInLine(0);
      this.#lines.length = row + 1;
    }
  }

  #eraseInLine(part: number): void {
    const line = this.#line;
    if (part === 1) line.fill(' ', Math.max(0, this.#column - SCREEN.columns), this.#column + 1);
    else line.length = part === 0 ? Math.min(line.length, this.#column) : 0;
    this.#moveTo(this.#row, this.#column);
  }

  #moveTo(row: number, column: number): void {
    const lastRow = this.#lines.length - 1;
    this.#row = Math.min(Math.max(row, 0, lastRow - SCREEN.rows), lastRow);
    this.#column = Math.min(Math.max(column, 0), Math.max(this.#line.length, SCREEN.columns));
  }
}
