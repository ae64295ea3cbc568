import { tailOf } from '@reins/core';
import { screenText } from './screen.ts';

const INTERVAL_MS = 50;
const MOST_PER_INTERVAL = 16_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: an escape sequence or a CRLF that the next chunk will finish
const UNFINISHED = /(?:\x1b(?:\[[\d;?]{0,32})?|\r)$/;

/** Passes output on at a pace that a screen or a queue can bear. In a flood it keeps the newest. */
export function liveOutput(emit: (text: string) => void): { add(text: string): void; end(): void } {
  let waiting = '';
  let skipped = false;
  let timer: NodeJS.Timeout | undefined;
  function flush(): void {
    const unfinished = UNFINISHED.exec(waiting)?.[0] ?? '';
    // What has been passed on cannot be redrawn, so a new state of that line gets a line of its own.
    const text = screenText(waiting.slice(0, waiting.length - unfinished.length).replace(/^\r(?!\n)/, '\n'));
    if (text) emit(skipped ? `\n[…]\n${text}` : text);
    [waiting, skipped, timer] = [unfinished, false, undefined];
  }
  return {
    add(text) {
      skipped ||= waiting.length + text.length > MOST_PER_INTERVAL;
      waiting = tailOf(text.length < MOST_PER_INTERVAL ? waiting + text : text, MOST_PER_INTERVAL);
      timer ??= setTimeout(flush, INTERVAL_MS);
    },
    end() {
      clearTimeout(timer);
      flush();
    },
  };
}
