import type { AssistantMessage, AssistantPart, Message, ToolMessage, UserMessage } from '@reins/core';
import type { Endpoint } from '../endpoint.ts';
import type { Encoding, Protocol, Quirks } from '../protocol.ts';
import { CallIds } from './call-ids.ts';
import { assistantContent, isBlank, type RefusedParts, saysSomething, userContent } from './content.ts';

type Tail = Pick<Encoding, 'marker' | 'reminder'>;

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
    this.#useBreakpoints(Boolean(tail.reminder && this.#encoding.quirks.cacheBreakpoints));
    this.#dropWhatChanged(messages);
    const decorated = Boolean(tail.marker || tail.reminder);
    while (this.#messages.length < messages.length) {
      const start = this.#messages.length;
      let end = start + 1;
      if (!this.#isReply(messages[start])) while (end < messages.length && !this.#isReply(messages[end])) end++;
      const stretch = messages.slice(start, end);
      if (end === messages.length && decorated)
        return [...this.#stretches, this.#translate(stretch, start, true, tail)];
      this.#stretches.push(this.#translate(stretch, start, end === messages.length || this.#isReply(messages[end])));
      this.#starts.push(start);
      for (const message of stretch) this.#messages.push(message);
    }
    return tail.reminder ? [...this.#stretches, this.#translate([], messages.length, true, tail)] : this.#stretches;
  }

  /**
   * OpenAI caches a whole input, which with a reminder at its end is never the start of the next one. A breakpoint
   * caches what is before the reminder. The earlier ones stay, since a request is looked up at its own breakpoints.
   */
  #useBreakpoints(breakpoint: boolean): void {
    if (breakpoint === Boolean(this.#encoding.breakpoint)) return;
    this.#encoding.breakpoint = breakpoint;
    this.#messages.length = this.#stretches.length = this.#starts.length = 0;
    this.#ids.forgetFrom(0);
  }

  #mayEndReply(part: AssistantPart | undefined): 'always' | 'while_paused' | undefined {
    return part?.type === 'reasoning' && !this.#refused.has(part) ? this.#protocol.mayEndReply?.(part) : undefined;
  }

  #isReply(message: Message | undefined): message is AssistantMessage {
    return (
      message?.role === 'assistant' && message.content.some((part) => saysSomething(part) || this.#mayEndReply(part))
    );
  }

  #dropWhatChanged(messages: readonly Message[]): void {
    const kept = this.#messages;
    let same = 0;
    while (same < kept.length && kept[same] === messages[same]) same++;
    const sameStretches = same === kept.length && this.#isReply(messages[same]);
    if (sameStretches || kept.length === 0) return;
    // The stretch before the change goes too, since it may have grown, or have become the last one.
    while (kept.length > 0 && kept.length >= same) {
      kept.length = this.#starts.pop() ?? 0;
      this.#stretches.pop();
    }
    this.#ids.forgetFrom(kept.length);
  }

  /** `isContinued` says that no user's message follows, so that a paused reply is still to be carried on. */
  #translate(stretch: readonly Message[], start: number, isContinued: boolean, tail?: Tail): Buffer {
    const encoding = tail ? { ...this.#encoding, ...tail } : this.#encoding;
    const [first] = stretch;
    if (!this.#isReply(first)) return listItems(this.#protocol.userItems(this.#userSide(stretch), encoding));
    this.#ids.assign(first, start);
    const content = assistantContent(first.content, this.#refused, (part) => {
      const when = this.#mayEndReply(part);
      return when ? when === 'always' || isContinued : saysSomething(part);
    });
    const items = content.length > 0 ? this.#protocol.assistantItems({ ...first, content }, encoding) : [];
    if (!tail) return listItems(items);
    // A last stretch is not kept, so its ids are chosen again.
    this.#ids.forgetFrom(start);
    if (this.#mayEndReply(content.at(-1)) === 'while_paused') return listItems(items);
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
