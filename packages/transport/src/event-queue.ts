import { type AgentEvent, ConfigError, ReinsError } from '@reins/core';

/** A listener on one side and an async iterable, for one reader, on the other. */
export interface EventQueue extends AsyncIterable<AgentEvent> {
  /** Adds an event to the queue. */
  emit(event: AgentEvent): void;
  /** Ends the queue. The reader still gets what is in it. */
  close(): void;
}

/**
 * Makes a queue that holds at most `limit` unread events. A reader that falls further behind gets those, and then a `ReinsError`
 * with the code `event_queue_overflow`: it never misses an event without knowing, and never slows the agent.
 */
export function eventQueue({
  limit = 1000,
}: {
  /** The most unread events. The default is 1,000. */
  limit?: number;
} = {}): EventQueue {
  if (!Number.isInteger(limit) || limit < 1) throw new ConfigError('limit must be a whole number above 0.');
  const unread: AgentEvent[] = [];
  let state: 'open' | 'closed' | 'overflowed' = 'open';
  let wake: (() => void) | undefined;
  const close = () => {
    if (state === 'open') state = 'closed';
    wake?.();
  };
  return {
    emit(event) {
      if (state !== 'open') return;
      if (unread.length < limit) unread.push(event);
      else state = 'overflowed';
      wake?.();
    },
    close,
    async *[Symbol.asyncIterator]() {
      try {
        while (unread.length || state === 'open') {
          const event = unread.shift();
          if (event) yield event;
          else await new Promise<void>((resolve) => (wake = resolve));
        }
        if (state === 'overflowed')
          throw new ReinsError('event_queue_overflow', `The reader fell more than ${limit} events behind.`);
      } finally {
        close();
        unread.length = 0;
      }
    },
  };
}
