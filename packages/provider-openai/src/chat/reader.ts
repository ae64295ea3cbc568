import type { FinishReason, Json, JsonObject, LlmReply, LlmRequest, ReplyPart, ReportedUsage } from '@reins/core';
import { EndpointFault, type ReplyReader, reportedCost } from '@reins/provider-kit';
import type { CompletionUsage } from 'openai/resources/completions';
import { finishOf } from './finishes.ts';
import { type CallFragment, ToolCalls } from './tool-calls.ts';

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'] as const;

// OpenAI's chunk, with what other servers add to it or leave out.
type Usage = Partial<CompletionUsage> & {
  cached_tokens?: number;
  prompt_cache_hit_tokens?: number;
  cache_creation_input_tokens?: number;
};
type Piece = { text?: string; thinking?: Piece[] };
type Delta = Partial<Record<(typeof REASONING_FIELDS)[number] | 'refusal', string | null>> & {
  content?: string | Piece[] | null;
  tool_calls?: CallFragment[] | null;
  reasoning_details?: JsonObject[] | null;
  reasoning_opaque?: Json;
  extra_content?: Json;
};
interface Chunk {
  choices?: {
    index?: number;
    delta?: Delta;
    message?: Delta;
    finish_reason?: string | null;
    usage?: Usage;
    error?: object;
  }[];
  usage?: Usage | null;
  x_groq?: { usage?: Usage };
}

export class ChatReader implements ReplyReader {
  readonly #listener: Pick<LlmRequest, 'onText' | 'onThinking'>;
  readonly #calls = new ToolCalls();
  #text = '';
  #reasoning = '';
  /** The field that the reasoning came in, and whatever else must go back on the message. */
  #echo: (JsonObject & { reasoning_details?: JsonObject[] }) | undefined;
  #finish: FinishReason | undefined;
  #detail: string | undefined;
  #usage: Usage | undefined;

  constructor(listener: Pick<LlmRequest, 'onText' | 'onThinking'>) {
    this.#listener = listener;
  }

  get finished(): boolean {
    return this.#finish !== undefined;
  }

  read(chunk: Chunk): boolean {
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
    if (typeof usage?.prompt_tokens === 'number') this.#usage = usage;
    if (!choice) return false;
    if (choice.error) throw new EndpointFault(choice.error);
    if (choice.delta) this.#readDelta(choice.delta);
    if (!choice.finish_reason) return false;
    const finish = finishOf(choice.finish_reason);
    if (finish === 'failed') throw new EndpointFault(`the reply finished with "${choice.finish_reason}"`);
    // A later "stop" must not hide that the reply was cut.
    if (this.#finish && this.#finish !== 'stop') return false;
    this.#finish = finish;
    if (finish === 'unknown') this.#detail = choice.finish_reason;
    return false;
  }

  readWhole(body: Chunk): void {
    const choice = body.choices?.[0];
    if (!choice?.message) return;
    const tool_calls = choice.message.tool_calls?.map((call, index) => ({ ...call, index }));
    const delta = { ...choice.message, tool_calls };
    this.read({ ...body, choices: [{ delta, finish_reason: choice.finish_reason ?? 'stop' }] });
  }

  reply(): LlmReply {
    const content: ReplyPart[] = [];
    if (this.#reasoning || this.#echo)
      content.push({ type: 'reasoning', text: this.#reasoning, providerData: this.#echo });
    if (this.#text) content.push({ type: 'text', text: this.#text });
    return {
      content: content.concat(this.#calls.finish()),
      finish: this.#finish ?? 'stop',
      ...(this.#detail && { detail: this.#detail }),
      usage: toUsage(this.#usage),
    };
  }

  #readDelta(delta: Delta): void {
    if (delta.reasoning_content || delta.reasoning || delta.reasoning_text) this.#readReasoning(delta);
    if (typeof delta.content === 'string') this.#addText(delta.content);
    else if (delta.content) this.#readPieces(delta.content);
    if (delta.refusal) this.#addText(delta.refusal);
    if (delta.tool_calls) for (const fragment of delta.tool_calls) this.#calls.add(fragment);
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) this.#addDetail(detail);
    if (delta.reasoning_opaque) this.#echo = { ...this.#echo, reasoning_opaque: delta.reasoning_opaque };
    if (delta.extra_content) this.#echo = { ...this.#echo, extra_content: delta.extra_content };
  }

  /** Some servers send the same text under two names. */
  #readReasoning(delta: Delta): void {
    const field = REASONING_FIELDS.find((name) => delta[name] && typeof delta[name] === 'string');
    if (!field) return;
    this.#echo ??= {};
    this.#echo.field ??= field;
    this.#addReasoning(delta[field]);
  }

  #readPieces(pieces: readonly Piece[]): void {
    for (const { text, thinking = [] } of pieces) {
      for (const thought of thinking) this.#addReasoning(thought.text);
      this.#addText(text);
    }
  }

  /** OpenRouter streams each signed block in fragments, and wants it back whole. */
  #addDetail(detail: JsonObject): void {
    this.#echo ??= {};
    this.#echo.reasoning_details ??= [];
    const last = this.#echo.reasoning_details.at(-1);
    const continues =
      last && !last.signature && last.type === detail.type && last.index === detail.index && !detail.data;
    if (!continues) return void this.#echo.reasoning_details.push(detail);
    for (const [key, value] of Object.entries(detail)) {
      if (value) last[key] = key === 'text' || key === 'summary' ? `${last[key] ?? ''}${value}` : value;
    }
  }

  #addText(text: string | undefined): void {
    if (!text) return;
    this.#text += text;
    this.#listener.onText(text);
  }

  #addReasoning(text: string | null | undefined): void {
    if (!text) return;
    this.#reasoning += text;
    this.#listener.onThinking(text);
  }
}

function toUsage(usage: Usage | undefined): ReportedUsage | undefined {
  // No request has zero tokens: zeros are a server's way of not saying.
  if (!usage?.prompt_tokens || typeof usage.completion_tokens !== 'number') return undefined;
  const cache = usage.prompt_tokens_details;
  return {
    inputTokens: usage.prompt_tokens,
    // Gemini and xAI count reasoning in the total alone.
    outputTokens: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens ?? 0,
    cacheReadTokens: cache?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? 0,
    cacheWriteTokens: cache?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? 0,
    ...reportedCost(usage),
  };
}
