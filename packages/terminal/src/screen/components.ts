import { type Component, Markdown, truncateToWidth, visibleWidth, wrapTextWithAnsi } from '@earendil-works/pi-tui';
import type { Palette } from '../display/palette.ts';

/** pi-tui ends the process on a line that is too wide, and writes the whole screen to a file as it goes. */
const fit = (lines: readonly string[], width: number) =>
  lines.map((line) => (visibleWidth(line) > width ? truncateToWidth(line, width, '…') : line));

/** Wraps each line under its own indentation. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((raw) => {
    const line = raw.replaceAll('\t', '   ');
    const depth = Math.min(line.length - line.trimStart().length, Math.floor(width / 2));
    return wrapTextWithAnsi(line.slice(depth), width - depth).map((piece) => ' '.repeat(depth) + piece);
  });
}

/** Draws anew for each frame. */
export function live(draw: (width: number) => readonly string[]): Component {
  return { render: (width) => fit(draw(width), width), invalidate() {} };
}

/** Draws once for each width, so that a long transcript costs nothing per frame. */
function settled(draw: (width: number) => readonly string[]): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (drawn?.width !== width) drawn = { width, lines: fit(draw(width), width) };
      return drawn.lines;
    },
    invalidate() {
      drawn = undefined;
    },
  };
}

export const paragraph = (text: string): Component => settled((width) => wrap(text, width));

export interface Reply extends Component {
  append(delta: string): void;
}

export function streamingReply({ bold, cyan, dim, italic, strikethrough, underline }: Palette): Reply {
  const theme = {
    ...{ bold, italic, strikethrough, underline },
    heading: cyan,
    link: cyan,
    linkUrl: dim,
    code: cyan,
    codeBlock: (text: string) => text,
    codeBlockBorder: dim,
    quote: italic,
    quoteBorder: dim,
    hr: dim,
    listBullet: cyan,
  };
  const markdown = new Markdown('', 0, 0, theme);
  const component = settled((width) => markdown.render(width));
  let text = '';
  return {
    ...component,
    append(delta) {
      text += delta;
      markdown.setText(text);
      component.invalidate();
    },
  };
}
