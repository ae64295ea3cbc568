import type { View } from '../display/view.ts';
import type { Prompt } from './prompter.ts';

/** A view that also puts questions, and shows what the session is doing. */
export interface SessionView extends View {
  /** Shows a line that is being acted on. */
  echo(line: string, options: { queued: boolean }): void;
  showPrompt(prompt: Prompt | undefined): void;
  /** The session has become busy or idle, or its figures have changed. */
  refresh(): void;
}
