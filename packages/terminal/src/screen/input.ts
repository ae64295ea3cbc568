import { Editor, type TUI } from '@earendil-works/pi-tui';
import type { Palette } from '../display/palette.ts';

const PASTE_START = '\x1b[200~';

/** pi-tui's editor turns a tab into spaces. So it is given a code point that no text holds, one column wide. */
const TAB_STAND_IN = '\ufdd0';
const hideTabs = (text: string) => text.replaceAll('\t', TAB_STAND_IN);
const restoreTabs = (text: string) => text.replaceAll(TAB_STAND_IN, '\t');

/** An editor in which a pasted tab stays a tab. */
export class Input extends Editor {
  constructor(tui: TUI, { cyan, dim }: Palette, onLine: (line: string) => void) {
    const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
    super(tui, { borderColor: dim, selectList });
    this.onSubmit = (line) => onLine(restoreTabs(line));
  }

  /** Empties the editor, and gives what it held. */
  take(): string {
    const text = restoreTabs(this.getExpandedText());
    this.setText('');
    return text;
  }

  override handleInput(data: string): void {
    super.handleInput(data.startsWith(PASTE_START) ? hideTabs(data) : data);
  }

  override insertTextAtCursor(text: string): void {
    super.insertTextAtCursor(hideTabs(text));
  }

  override addToHistory(text: string): void {
    super.addToHistory(hideTabs(text));
  }

  override render(width: number): string[] {
    return super.render(Math.max(width, 4)).map((line) => line.replaceAll(TAB_STAND_IN, '⇥'));
  }
}
