import type { Palette } from './palette.ts';

/** Where a conversation is shown. All text that it is given is inert already, bar the palette's own styles. */
export interface View {
  readonly palette: Palette;
  print(text: string): void;
  replyText(delta: string): void;
  endReply(): void;
  /** A retry has voided the reply so far. */
  discardReply(): void;
  toolStarted(callId: string, title: string): void;
  toolOutput(callId: string, text: string): void;
  toolEnded(callId: string, title: string, outcome: string): void;
}
