import type {
  FinishReason,
  JsonObject,
  LlmReply,
  LlmRequest,
  ReasoningPart,
  ReplyPart,
  ReportedUsage,
  TextPart,
} from '@reins/core';
import { reportedCost } from '@reins/provider-kit';
import { brokenStream, faultOf } from './faults.ts';
import type { ProviderOptions, StreamPart } from './specification.ts';

type Finish = Extract<StreamPart, { type: 'finish' }>;

const FINISHES: Record<string, FinishReason> = {
  stop: 'stop',
  'tool-calls': 'stop',
  length: 'length',
  'content-filter': 'content_filter',
};

/** Builds one reply from the parts of a stream. */
export class ReplyBuilder {
  readonly #request: LlmRequest;
  readonly #warn: (message: string) => void;
  readonly #content: ReplyPart[] = [];
  readonly #open = new Map<string, TextPart | ReasoningPart>();
  /** The calls that have begun and not yet ended. */
  readonly #unfinished = new Set<string>();
  #finish: Finish | undefined;

  constructor(request: LlmRequest, warn: (message: string) => void) {
    this.#request = request;
    this.#warn = warn;
  }

  read(part: StreamPart): void {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        this.#extend(part);
        break;
      case 'tool-input-start':
        if (!part.providerExecuted) this.#unfinished.add(part.id);
        break;
      case 'tool-call': {
        this.#unfinished.delete(part.toolCallId);
        // The provider has run such a call itself. Running a tool of the same name here would do the work twice.
        if (part.providerExecuted) break;
        const call: ReplyPart = {
          type: 'tool_call',
          providerId: part.toolCallId,
          name: part.toolName,
          arguments: part.input,
        };
        keepMetadata(call, part.providerMetadata);
        this.#content.push(call);
        break;
      }
      case 'stream-start':
        for (const warning of part.warnings ?? []) {
          if ('message' in warning) this.#warn(warning.message);
          else if (warning.type === 'unsupported')
            this.#warn(warning.details ?? `${warning.feature} is not supported.`);
        }
        break;
      case 'file':
        this.#warn(`The model made a file (${part.mediaType}), which was left out.`);
        break;
      case 'finish':
        this.#finish = part;
        break;
      case 'error':
        throw faultOf(part.error, true);
    }
  }

  #extend(part: Extract<StreamPart, { type: `${'text' | 'reasoning'}-${'start' | 'delta' | 'end'}` }>): void {
    const type = part.type.startsWith('text') ? 'text' : 'reasoning';
    const key = `${type} ${part.id}`;
    let block = this.#open.get(key);
    if (!block) {
      block = { type, text: '' } as TextPart | ReasoningPart;
      this.#open.set(key, block);
      this.#content.push(block);
    }
    keepMetadata(block, part.providerMetadata);
    if (part.type.endsWith('-end')) this.#open.delete(key);
    if (!('delta' in part) || !part.delta) return;
    block.text += part.delta;
    if (type === 'text') this.#request.onText(part.delta);
    else this.#request.onThinking(part.delta);
  }

  /** It throws if the stream ended before the model had finished. */
  reply(): LlmReply {
    const { unified = 'interrupted', raw } = this.#finish?.finishReason ?? {};
    const finish = raw === 'model_context_window_exceeded' ? 'length' : (FINISHES[unified] ?? 'unknown');
    // Providers send a finish part even when the connection just closed. It then has no reason from the model.
    const isCutShort = finish === 'unknown' ? !raw : finish === 'stop' && this.#unfinished.size > 0;
    if (!this.#finish || isCutShort) throw brokenStream('the stream ended before the model had finished');
    return {
      content: this.#content.filter((part) => part.type === 'tool_call' || part.text || part.providerData),
      finish,
      ...(raw && finish !== 'stop' && finish !== 'length' && { detail: raw }),
      usage: usageOf(this.#finish),
    };
  }
}

/** A signature may come with any piece of a part, so the pieces' metadata adds up. */
function keepMetadata(part: ReplyPart, metadata: ProviderOptions | undefined): void {
  for (const [provider, fields] of Object.entries(metadata ?? {})) {
    const known = part.providerData?.[provider] as JsonObject | undefined;
    part.providerData = { ...part.providerData, [provider]: { ...known, ...JSON.parse(JSON.stringify(fields ?? {})) } };
  }
}

function usageOf({ usage, providerMetadata }: Finish): ReportedUsage | undefined {
  const { inputTokens: input, outputTokens: output, raw } = usage;
  if (input.total === undefined || output.total === undefined) return undefined;
  // Vercel's gateway gives the cost as text, and OpenRouter as a number.
  const gatewayCost = Number.parseFloat(String(providerMetadata?.gateway?.cost));
  return {
    inputTokens: input.total,
    outputTokens: output.total,
    reasoningTokens: output.reasoning ?? 0,
    cacheReadTokens: input.cacheRead ?? 0,
    cacheWriteTokens: input.cacheWrite ?? 0,
    ...(gatewayCost >= 0 ? { costUsd: gatewayCost } : reportedCost(raw ?? providerMetadata?.openrouter?.usage ?? {})),
  };
}
