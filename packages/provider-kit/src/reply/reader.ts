import type { LlmReply, LlmRequest } from '@reins/core';
import { tooLarge } from '../faults.ts';
import type { Protocol, ReplyReader, Target } from '../protocol.ts';
import { ThinkTags } from './think-tags.ts';

const MAX_TEXT_LENGTH = 16 * 2 ** 20;

/** The protocol's reader, with what every protocol needs around it: a limit on its text, and `<think>` tags. */
export class GuardedReader implements ReplyReader {
  readonly #reader: ReplyReader;
  readonly #tags: ThinkTags;
  #length = 0;

  constructor(protocol: Protocol, request: LlmRequest, target: Target) {
    this.#tags = new ThinkTags(request);
    const onText = (delta: string) => this.#tags.add(this.#counted(delta));
    const onThinking = (delta: string) => request.onThinking(this.#counted(delta));
    this.#reader = protocol.reader({ onText, onThinking }, target);
  }

  get finished(): boolean {
    return this.#reader.finished;
  }

  read(event: unknown): boolean {
    return this.#reader.read(event);
  }

  readWhole(body: unknown): void {
    this.#reader.readWhole?.(body);
  }

  reply(): LlmReply {
    return this.#tags.finish(this.#reader.reply());
  }

  #counted(delta: string): string {
    this.#length += delta.length;
    if (this.#length > MAX_TEXT_LENGTH) throw tooLarge('its text was over 16 MiB');
    return delta;
  }
}
