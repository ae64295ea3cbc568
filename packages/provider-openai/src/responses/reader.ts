import type { JsonObject, LlmReply, LlmRequest, ReplyPart, ReportedUsage } from '@reins/core';
import { EndpointFault, exactJson, type ReplyReader, reportedCost, type Target } from '@reins/provider-kit';
import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { endingOf, isCommentary } from './finishes.ts';

type Listener = Pick<LlmRequest, 'onText' | 'onThinking'>;

/** An output item as last seen, and the deltas that came for it. */
interface Slot {
  index: number | undefined;
  item: ResponseOutputItem;
  streamed: string;
  done: boolean;
  /** What a message's text was passed on as. Commentary is held back until what follows it shows which it is. */
  shownAs?: 'text' | 'reasoning';
}

const idOf = (item: ResponseOutputItem) => item.id ?? ('call_id' in item ? item.call_id : undefined);

const holdsCommentary = ({ item }: Slot) => item.type === 'message' && isCommentary(item);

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
        if (event.delta) this.#show(this.#append('message', event), event.delta);
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        if (!event.delta) break;
        this.#append('reasoning', event);
        this.#listener.onThinking(event.delta);
        break;
      case 'response.function_call_arguments.delta':
        if (event.delta) this.#append('function_call', event);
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
    const ending = endingOf(this.#response ?? {});
    // llama.cpp reports a reply that it cut off as completed.
    if (ending.finish === 'stop' && (usage?.outputTokens ?? 0) >= this.#maxTokens) ending.finish = 'length';
    const hasCalls = this.#slots.some(({ item }) => item.type === 'function_call');
    const hasAnswer = this.#slots.some((slot) => slot.shownAs && !holdsCommentary(slot));
    // A model that has only said what it will do has not finished.
    if (ending.finish === 'stop' && !hasCalls && !hasAnswer && this.#slots.some(holdsCommentary))
      ending.finish = 'pause';
    const commentaryAs = !hasCalls && (hasAnswer || ending.finish === 'pause') ? 'reasoning' : 'text';
    this.#showCommentary(commentaryAs);
    return { content: this.#slots.flatMap((slot) => toPart(slot, commentaryAs)), ...ending, usage };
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
    if (item.type === 'function_call') this.#showCommentary('text');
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
    if (slot.streamed) this.#show(slot, slot.streamed);
  }

  #show(slot: Slot, delta: string): void {
    if (!slot.shownAs) {
      if (holdsCommentary(slot)) return;
      this.#showCommentary('reasoning');
      slot.shownAs = 'text';
    }
    this.#passOn(slot, delta);
  }

  /** Commentary before a call is text for the person. Before an answer it is reasoning, so that the answer stands alone. */
  #showCommentary(shownAs: 'text' | 'reasoning'): void {
    for (const slot of this.#slots) {
      if (slot.shownAs || !holdsCommentary(slot)) continue;
      slot.shownAs = shownAs;
      if (slot.streamed) this.#passOn(slot, slot.streamed);
    }
  }

  #passOn({ shownAs }: Slot, text: string): void {
    if (shownAs === 'text') this.#listener.onText(text);
    else this.#listener.onThinking(text);
  }

  #append(type: ResponseOutputItem['type'], event: { output_index?: number; item_id?: string; delta: string }): Slot {
    const { output_index: index, item_id: id } = event;
    const slot = this.#find(type, index, id) ?? this.#open({ type, id } as ResponseOutputItem, index);
    slot.streamed += event.delta;
    return slot;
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

function toPart({ item, streamed }: Slot, commentaryAs: 'text' | 'reasoning'): ReplyPart | [] {
  switch (item.type) {
    case 'message':
      return {
        type: isCommentary(item) ? commentaryAs : 'text',
        text: textIn(item.content) || streamed,
        providerData: defined({ id: item.id, phase: item.phase }),
      };
    case 'function_call': {
      const { id, call_id: providerId, name = '' } = item;
      return {
        type: 'tool_call',
        providerId,
        name,
        // Some servers send the arguments as an object.
        arguments:
          (typeof item.arguments === 'object' && item.arguments ? exactJson(item.arguments) : item.arguments) ||
          streamed,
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
    ...reportedCost(usage),
  };
}
