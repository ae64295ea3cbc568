import { spelledOut } from './inert.ts';
import type { Palette } from './palette.ts';

const DIFF_TIMEOUT_MS = 1000;

/** The lines of a unified diff, with no colour yet. */
export async function diffLines(oldText: string, newText: string): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', oldText, newText, '', '', { context: 2, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return ['@@ the whole file is replaced @@', ...newText.split('\n').map((line) => `+${line}`)];
  return patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart} @@`, ...hunk.lines]);
}

export function paintDiff(lines: readonly string[], { green, red, dim }: Palette): string[] {
  const paints = new Map(Object.entries({ '+': green, '-': red, '@': dim, '\\': dim }));
  return lines.map((line) => {
    const shown = spelledOut(line.replace(/\r$/, ''));
    return paints.get(line.charAt(0))?.(shown) ?? shown;
  });
}
