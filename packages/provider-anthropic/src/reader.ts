import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { LlmReply, LlmRequest, ReplyPart, ReportedUsage } from '@reins/core';
import { EndpointFault, exactJson, type ReplyReader, reportedCost } from '@reins/provider-kit';
import { type Ending, endingOf } from './endings.ts';

/** A block as it began, and the text, thinking or JSON that has come for it. */
interface Slot {
  block: ContentBlock;
  streamed: string;
  signature: string;
}

export class MessagesReader implements ReplyReader {
  readonly #listener: Pick<LlmRequest, 'onText' | 'onThinking'>;
  readonly #slots: Slot[] = [];
  readonly #byIndex = new Map<number, Slot>();
  #ending: Ending | undefined;
  #usage: Partial<MessageDeltaUsage> = {};

  constructor(listener: Pick<LlmRequest, 'onText' | 'onThinking'>) {
    this.#listener = listener;
  }

  get finished(): boolean {
    return this.#ending !== undefined;
  }

  read(event: RawMessageStreamEvent): boolean {
    switch (event.type) {
      case 'content_block_delta':
        this.#append(event.index, event.delta);
        break;
      case 'content_block_start':
        this.#open(event.index, event.content_block);
        break;
      case 'message_start':
        if (this.#slots.length > 0)
          throw new EndpointFault('a second message began', { code: 'provider_stream_broken' });
        // The output count here is a placeholder: the real one comes at the end.
        this.#usage = { ...event.message?.usage, output_tokens: undefined };
        break;
      case 'message_delta':
        this.#end(event.delta ?? {}, event.usage);
    }
    return event.type === 'message_stop';
  }

  readWhole({ content, stop_reason, stop_details, usage }: Message): void {
    if (!Array.isArray(content)) return;
    for (const [index, block] of content.entries()) this.#open(index, block);
    this.#end({ stop_reason: stop_reason ?? 'end_turn', stop_details }, usage);
  }

  reply(): LlmReply {
    return { content: this.#slots.flatMap(toPart), finish: 'stop', ...this.#ending, usage: toUsage(this.#usage) };
  }

  #open(index: number, block: ContentBlock): Slot {
    const slot = { block, streamed: '', signature: block.type === 'thinking' ? (block.signature ?? '') : '' };
    this.#slots.push(slot);
    this.#byIndex.set(index, slot);
    if (block.type === 'text') this.#append(index, { type: 'text_delta', text: block.text });
    if (block.type === 'thinking') this.#append(index, { type: 'thinking_delta', thinking: block.thinking });
    return slot;
  }

  #append(index: number, delta: RawContentBlockDelta): void {
    const slot = this.#byIndex.get(index) ?? this.#openUnannounced(index, delta);
    if (delta.type === 'text_delta' && delta.text) {
      slot.streamed += delta.text;
      this.#listener.onText(delta.text);
    } else if (delta.type === 'thinking_delta' && delta.thinking) {
      slot.streamed += delta.thinking;
      this.#listener.onThinking(delta.thinking);
    } else if (delta.type === 'input_json_delta') slot.streamed += delta.partial_json ?? '';
    else if (delta.type === 'signature_delta') slot.signature += delta.signature ?? '';
  }

  #openUnannounced(index: number, { type }: RawContentBlockDelta): Slot {
    if (type === 'input_json_delta')
      throw new EndpointFault('arguments came for no call', { code: 'provider_stream_broken' });
    return this.#open(
      index,
      type === 'text_delta'
        ? { type: 'text', text: '', citations: null }
        : { type: 'thinking', thinking: '', signature: '' },
    );
  }

  /** Counts are running totals. A gateway may null or zero those that it gave at the start. */
  #end(
    { stop_reason, stop_details }: Partial<Pick<Message, 'stop_reason' | 'stop_details'>>,
    usage: Partial<MessageDeltaUsage> | undefined,
  ): void {
    if (stop_reason) this.#ending = endingOf(stop_reason, stop_details);
    const given = Object.entries(usage ?? {}).filter(
      ([name, count]) => count || name === 'output_tokens' || name === 'cost',
    );
    this.#usage = { ...this.#usage, ...Object.fromEntries(given) };
  }
}

function toPart({ block, streamed, signature }: Slot): ReplyPart | [] {
  switch (block.type) {
    case 'text':
      return streamed ? { type: 'text', text: streamed } : [];
    case 'thinking':
      return { type: 'reasoning', text: streamed, providerData: signature ? { signature } : undefined };
    case 'tool_use':
      return {
        type: 'tool_call',
        providerId: block.id,
        name: block.name,
        arguments: streamed || exactJson(block.input ?? {}),
      };
    default: {
      // Redacted thinking and the provider's own tools mean nothing here, but must go back as they came.
      const whole = streamed ? { ...block, input: JSON.parse(streamed) } : block;
      return { type: 'reasoning', text: '', providerData: { block: JSON.parse(JSON.stringify(whole)) } };
    }
  }
}

function toUsage(usage: Partial<MessageDeltaUsage>): ReportedUsage | undefined {
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const inputTokens = (usage.input_tokens ?? 0) + cacheReadTokens + cacheWriteTokens;
  if (!inputTokens || typeof usage.output_tokens !== 'number') return undefined;
  const reasoningTokens = usage.output_tokens_details?.thinking_tokens ?? 0;
  return {
    inputTokens,
    outputTokens: usage.output_tokens,
    reasoningTokens,
    cacheReadTokens,
    cacheWriteTokens,
    ...reportedCost(usage),
  };
}
