import type { Awaitable } from '@reins/core';
import type { Session } from '../session.ts';

export interface TerminalCommand {
  name: string;
  /** Its arguments. A built-in command without it takes none. */
  usage?: string;
  description: string;
  duringRun(args: string): boolean;
  /** It ends the session. */
  leaves?: boolean;
  /** Its text is inert already, and may hold the palette's styles. */
  styled?: boolean;
  run(call: { session: Session; args: string; signal: AbortSignal }): Awaitable<string | undefined>;
}

export const always = () => true;
export const never = () => false;
/** Bare, such a command only shows something. */
export const whenBare = (args: string) => args === '';
