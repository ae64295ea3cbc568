import type { FinishReason, JsonObject, LlmReply, LlmRequest, ReplyPart, ReportedUsage } from '@reins/core';
import { EndpointFault, type ReplyReader, type Target } from '@reins/provider-kit';
import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';

type Listener = Pick<LlmRequest, 'onText' | 'onThinking'>;

/** An output item as last seen, and the deltas that came for it. */
interface Slot {
  index: number | undefined;
  item: ResponseOutputItem;
  streamed: string;
  done: boolean;
}

const idOf = (item: ResponseOutputItem) => item.id ?? ('call_id' in item ? item.call_id : undefined);

export class ResponsesReader implements ReplyReader {
  readonly #listener: Listener;
  readonly #maxTokens: number;
  readonly #slots: Slot[] = [];
  #response: Partial<Response> | undefined;

  constructor(listener: Listener, { quirks, extraBody }: Target) {
    this.#listener = listener;
    const ours = quirks.maxTokensField === 'none' ? Infinity : quirks.maxTokens;
    this.#maxTokens = Number(extraBody.max_output_tokens ?? ours);
  }

  get finished(): boolean {
    return this.#response !== undefined;
  }

  read(event: ResponseStreamEvent): boolean {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        if (this.#append('message', event)) this.#listener.onText(event.delta);
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        if (this.#append('reasoning', event)) this.#listener.onThinking(event.delta);
        break;
      case 'response.function_call_arguments.delta':
        this.#append('function_call', event);
        break;
      case 'response.output_item.added':
        this.#open(event.item, event.output_index);
        break;
      case 'response.output_item.done':
        this.#close(event.item, event.output_index);
        break;
      case 'response.failed':
        throw new EndpointFault(event.response?.error ?? 'the response failed');
      case 'response.incomplete':
        this.#finish({ ...event.response, status: 'incomplete' });
        break;
      case 'response.completed':
        this.#finish(event.response ?? {});
    }
    return this.finished;
  }

  readWhole(body: Partial<Response>): void {
    if (Array.isArray(body.output)) this.#finish(body);
  }

  reply(): LlmReply {
    const usage = toUsage(this.#response?.usage);
    return { content: this.#slots.flatMap(toPart), finish: this.#finishReason(usage), usage };
  }

  #finishReason(usage: ReportedUsage | undefined): FinishReason {
    if (this.#response?.incomplete_details?.reason === 'content_filter') return 'content_filter';
    // llama.cpp reports a reply that it cut off as completed.
    const cut = this.#response?.status === 'incomplete' || (usage?.outputTokens ?? 0) >= this.#maxTokens;
    return cut ? 'length' : 'stop';
  }

  #finish(response: Partial<Response>): void {
    if (response.error) throw new EndpointFault(response.error);
    this.#response = response;
    // The closing event repeats the items, and with some servers only it has them in full.
    const unmatched = new Set(this.#slots);
    for (const item of response.output ?? []) {
      const alike = [...unmatched].filter((slot) => slot.item.type === item.type);
      const slot = alike.find((slot) => idOf(slot.item) === idOf(item)) ?? alike[0] ?? this.#open(item, undefined);
      unmatched.delete(slot);
      this.#complete(slot, item);
    }
  }

  #open(item: ResponseOutputItem, index: number | undefined): Slot {
    const slot = { index, item, streamed: '', done: false };
    this.#slots.push(slot);
    return slot;
  }

  #close(item: ResponseOutputItem, index: number | undefined): void {
    const slot = this.#find(item.type, index, idOf(item));
    const isOther =
      slot?.item.type === 'function_call' && item.type === 'function_call' && slot.item.call_id !== item.call_id;
    this.#complete(slot && !slot.done && !isOther ? slot : this.#open(item, index), item);
  }

  #complete(slot: Slot, item: ResponseOutputItem): void {
    slot.item = { ...slot.item, ...Object.fromEntries(Object.entries(item).filter(([, value]) => value)) };
    slot.done = true;
    if (item.type !== 'message' || slot.streamed) return;
    slot.streamed = textIn(item.content);
    if (slot.streamed) this.#listener.onText(slot.streamed);
  }

  #append(
    type: ResponseOutputItem['type'],
    event: { output_index?: number; item_id?: string; delta: string },
  ): boolean {
    if (!event.delta) return false;
    const { output_index: index, item_id: id } = event;
    const slot = this.#find(type, index, id) ?? this.#open({ type, id } as ResponseOutputItem, index);
    slot.streamed += event.delta;
    return true;
  }

  /** By id, by index, or else the latest of its type: servers leave out either, or change the id as they go. */
  #find(type: string, index: number | undefined, id: string | null | undefined): Slot | undefined {
    return (
      this.#slots.findLast((slot) => id && idOf(slot.item) === id && slot.item.type === type && slot.index === index) ??
      this.#slots.findLast((slot) => slot.item.type === type && (index === undefined || slot.index === index))
    );
  }
}

function textIn(parts: readonly ({ text: string } | { refusal: string })[] | undefined, separator = ''): string {
  return (parts ?? []).map((part) => ('refusal' in part ? part.refusal : part.text)).join(separator);
}

function defined(fields: object): JsonObject | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value != null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function toPart({ item, streamed }: Slot): ReplyPart | [] {
  switch (item.type) {
    case 'message':
      return {
        type: 'text',
        text: textIn(item.content) || streamed,
        providerData: defined({ id: item.id, phase: item.phase }),
      };
    case 'function_call': {
      const { id, call_id: providerId, name = '' } = item;
      return {
        type: 'tool_call',
        providerId,
        name,
        arguments: item.arguments || streamed,
        providerData: defined({ id }),
      };
    }
    case 'reasoning': {
      const { id, summary = [], content, encrypted_content } = item;
      const text = textIn(summary, '\n\n') || textIn(content) || streamed;
      return {
        type: 'reasoning',
        text,
        providerData: encrypted_content ? defined({ id, summary, content, encrypted_content }) : undefined,
      };
    }
    default:
      return [];
  }
}

function toUsage(usage: Response['usage']): ReportedUsage | undefined {
  if (!usage?.input_tokens || typeof usage.output_tokens !== 'number') return undefined;
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    reasoningTokens: usage.output_tokens_details?.reasoning_tokens ?? 0,
    cacheReadTokens: usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWriteTokens: usage.input_tokens_details?.cache_write_tokens ?? 0,
  };
}
