import { errorMessage } from '@reins/core';
import { inert } from './inert.ts';
import type { Palette } from './palette.ts';

export const VOID_REPLY = '(That reply broke off, and is void.)';

/** Where a conversation is shown. All text that it is given is inert already, apart from the palette's own styles. */
export interface View {
  readonly palette: Palette;
  print(text: string): void;
  printMarkdown(text: string): void;
  replyText(delta: string): void;
  endReply(): void;
  /** A retry has voided the reply so far. */
  discardReply(): void;
  toolStarted(callId: string, title: string): void;
  toolOutput(callId: string, text: string): void;
  /** `output` is what should stay on show of the call's output. By default that is the last few lines. */
  toolEnded(callId: string, ending: { title: string; outcome: string; output?: string }): void;
}

/** Prints text that is not inert yet, in the colour of its kind. */
export function messagesOn(view: View) {
  const { dim, red, yellow } = view.palette;
  return {
    note: (message: string) => view.print(dim(inert(message))),
    warn: (message: string) => view.print(yellow(inert(message))),
    fail: (error: unknown) => view.print(red(inert(errorMessage(error)))),
  };
}
