import type { AssistantMessage, Message, ToolMessage, UserMessage } from '@reins/core';
import type { Endpoint } from '../endpoint.ts';
import type { Encoding, Protocol, Quirks } from '../protocol.ts';
import { CallIds } from './call-ids.ts';
import { assistantContent, isBlank, type RefusedParts, userContent } from './content.ts';

type Tail = Pick<Encoding, 'marker' | 'reminder'>;

const isReply = (message: Message | undefined): message is AssistantMessage =>
  message?.role === 'assistant' && !isBlank(message);

/** JSON for the inside of an array, with a comma before each item. */
export function listItems(items: readonly object[]): Buffer {
  let json = '';
  for (const item of items) json += `,${JSON.stringify(item)}`;
  return Buffer.from(json);
}

/**
 * A conversation's wire form, kept for one turn so that each step serialises only what is new. The unit is a stretch:
 * one reply, or all that lies between two replies.
 */
export class EncodedHistory {
  readonly #protocol: Protocol;
  readonly #refused: RefusedParts;
  readonly #ids: CallIds;
  readonly #encoding: Encoding;
  readonly #messages: Message[] = [];
  readonly #stretches: Buffer[] = [];
  readonly #starts: number[] = [];

  constructor({ protocol, origin }: Endpoint, quirks: Quirks, refused: RefusedParts) {
    this.#protocol = protocol;
    this.#refused = refused;
    this.#ids = new CallIds(protocol, origin, quirks.callIds);
    this.#encoding = { quirks, wireId: this.#ids.wireId };
  }

  encode(messages: readonly Message[], tail: Tail): Buffer[] {
    this.#dropWhatChanged(messages);
    const decorated = Boolean(tail.marker || tail.reminder);
    while (this.#messages.length < messages.length) {
      const start = this.#messages.length;
      let end = start + 1;
      if (!isReply(messages[start])) while (end < messages.length && !isReply(messages[end])) end++;
      const stretch = messages.slice(start, end);
      if (end === messages.length && decorated) return [...this.#stretches, this.#translate(stretch, start, tail)];
      this.#stretches.push(this.#translate(stretch, start));
      this.#starts.push(start);
      for (const message of stretch) this.#messages.push(message);
    }
    return tail.reminder ? [...this.#stretches, this.#translate([], messages.length, tail)] : this.#stretches;
  }

  #dropWhatChanged(messages: readonly Message[]): void {
    const kept = this.#messages;
    let same = 0;
    while (same < kept.length && kept[same] === messages[same]) same++;
    const sameStretches = same === kept.length && isReply(messages[same]);
    if (sameStretches || kept.length === 0) return;
    // The stretch before the change goes too, since it may have grown, or have become the last one.
    while (kept.length > 0 && kept.length >= same) {
      kept.length = this.#starts.pop() ?? 0;
      this.#stretches.pop();
    }
    this.#ids.forgetFrom(kept.length);
  }

  #translate(stretch: readonly Message[], start: number, tail?: Tail): Buffer {
    const encoding = tail ? { ...this.#encoding, ...tail } : this.#encoding;
    const [first] = stretch;
    if (!isReply(first)) return listItems(this.#protocol.userItems(this.#userSide(stretch), encoding));
    this.#ids.assign(first, start);
    const reply = { ...first, content: assistantContent(first.content, this.#refused) };
    const items = this.#protocol.assistantItems(reply, encoding);
    if (!tail) return listItems(items);
    // A last stretch is not kept, so its ids are chosen again.
    this.#ids.forgetFrom(start);
    return listItems([...items, ...this.#protocol.userItems([], encoding)]);
  }

  #userSide(stretch: readonly Message[]): (ToolMessage | UserMessage)[] {
    return stretch
      .filter((message): message is ToolMessage | UserMessage => !isBlank(message))
      .map((message) => ({
        ...message,
        content: userContent(message.content, this.#refused, this.#encoding.quirks.images),
      }));
  }
}
