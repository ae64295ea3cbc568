import type { LlmRequest } from '@reins/core';
import { tooLarge } from '../faults.ts';
import type { Protocol, ReplyReader, Target } from '../protocol.ts';
import { ThinkTags } from './think-tags.ts';

const MAX_TEXT_LENGTH = 16 * 2 ** 20;

/** The protocol's reader, with what every protocol needs around it: a limit on its text, and `<think>` tags. */
export function readerFor(protocol: Protocol, request: LlmRequest, target: Target): ReplyReader {
  const tags = new ThinkTags(request);
  let length = 0;
  const counted = (delta: string) => {
    length += delta.length;
    if (length > MAX_TEXT_LENGTH) throw tooLarge('its text was over 16 MiB');
    return delta;
  };
  const reader = protocol.reader(
    { onText: (delta) => tags.add(counted(delta)), onThinking: (delta) => request.onThinking(counted(delta)) },
    target,
  );
  return {
    read: (event) => reader.read(event),
    readWhole: (body) => reader.readWhole?.(body),
    get finished() {
      return reader.finished;
    },
    reply: () => tags.finish(reader.reply()),
  };
}
