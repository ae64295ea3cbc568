import { errorMessage } from './errors.ts';
import { filterContent, hasFilters } from './filters.ts';
import type { UserMessage } from './messages.ts';
import type { EntryBody } from './session/entries.ts';
import type { Turn } from './turn.ts';

/** Steering, or an extension's note, on its way to the main conversation. */
export interface InboxItem {
  message: UserMessage;
  untrusted?: readonly string[];
}

export function isSteered({ child, runtime }: Turn): boolean {
  return !child && runtime.inbox.some(({ message }) => !message.synthetic);
}

/** Empties the inbox into entries for the main conversation. Steering that a filter refuses is dropped, with a notice. */
export async function takeInbox(turn: Turn): Promise<EntryBody[]> {
  const { child, runtime } = turn;
  if (child || !runtime.inbox.length) return [];
  const { inbox } = runtime;
  runtime.inbox = [];
  const entries: EntryBody[] = [];
  for (const { message, untrusted } of inbox) {
    try {
      const content =
        message.synthetic || !hasFilters(runtime)
          ? message.content
          : await turn.waitWithGrace(filterContent(runtime, message.content, { source: 'input' }));
      entries.push({ type: 'message', scope: undefined, message: { ...message, content }, untrusted });
    } catch (error) {
      turn.emit({ type: 'notice', message: `A message was not passed on. ${errorMessage(error)}` });
    }
  }
  return entries;
}
