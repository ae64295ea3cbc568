import { styleText } from 'node:util';

const STYLES = ['bold', 'dim', 'italic', 'underline', 'strikethrough', 'red', 'green', 'yellow', 'cyan'] as const;

type Paint = (text: string) => string;
export type Palette = Record<(typeof STYLES)[number], Paint>;

export function createPalette(enabled: boolean): Palette {
  // Line by line, since the screen wraps and redraws each line on its own.
  const paintIn = (style: keyof Palette) => (text: string) =>
    enabled ? text.replace(/\S.*/g, (line) => styleText(style, line, { validateStream: false })) : text;
  return Object.fromEntries(STYLES.map((style) => [style, paintIn(style)])) as Palette;
}
