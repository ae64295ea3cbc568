import { clipText, errorMessage, redact } from '@reins/core';

export const MOST_MESSAGE_BYTES = 10 * 1024 * 1024;
const MOST_FAULT_LENGTH = 600;

/** A request that certainly did not run: it was never sent, or was turned away at the door. */
export class NotDelivered extends Error {
  readonly reason: 'unreachable' | 'unauthorized' | 'session_ended' | 'refused';
  readonly status: number | undefined;

  constructor(reason: NotDelivered['reason'], message: string, status?: number) {
    super(message);
    this.reason = reason;
    this.status = status;
  }
}

export const printable = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** One short line that is safe for a terminal and a log, whatever a server put in it. */
export function describeFault(error: unknown): string {
  const cause = error instanceof TypeError && error.cause ? ` (${errorMessage(error.cause)})` : '';
  const line = printable(clipText(redact(errorMessage(error) + cause), MOST_FAULT_LENGTH));
  return /[.!?]$/.test(line) ? line : `${line}.`;
}
