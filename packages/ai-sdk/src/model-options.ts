import { ConfigError, checkNumberOption, checkOptionNames, isRecord, withoutNulls } from '@reins/core';
import type { ClientOptions } from '@reins/provider-kit';
import type { AiSdkModel, CallOptions } from './specification.ts';

type Shared = 'temperature' | 'contextWindow' | 'price' | 'headers' | 'maxAttempts' | 'retryDelayMs';

/** The options of `fromAiSdkModel`. */
export interface AiSdkModelOptions extends Pick<ClientOptions, Shared> {
  /** The most tokens that a reply may hold. By default the provider decides. */
  maxTokens?: number;
  /** How much the model should reason, as in the AI SDK. */
  reasoning?: CallOptions['reasoning'];
  /** Settings for one provider, as in the AI SDK: `{ google: { thinkingConfig: { includeThoughts: true } } }`. */
  providerOptions?: CallOptions['providerOptions'];
  /** `anthropic` marks the prompt for the cache of Claude, at Anthropic, Bedrock or Vertex. The default is `off`. */
  promptCache?: 'off' | 'anthropic';
  /**
   * Whether a run's output schema goes to the provider's own JSON schema support. `native` always tries that, and
   * `prompt` never does. The default, `auto`, tries it when the agent has no tools.
   */
  structuredOutput?: 'auto' | 'native' | 'prompt';
  /** The longest wait for the next part of a reply, the first included. The default is 300,000. */
  idleTimeoutMs?: number;
  /** The provider that made the model, such as `google`. With it, a sub-agent can use another model or temperature. */
  provider?(modelId: string): AiSdkModel;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const NUMBERS = {
  temperature: { min: 0 },
  maxTokens: { min: 1, integer: true },
  contextWindow: { min: 1, integer: true },
  maxAttempts: { min: 1, integer: true },
  retryDelayMs: { min: 0, max: LONGEST_TIMER_MS },
  idleTimeoutMs: { min: 1, max: LONGEST_TIMER_MS },
};
const CHOICES = { promptCache: ['off', 'anthropic'], structuredOutput: ['auto', 'native', 'prompt'] };
const TYPES = {
  price: 'object',
  headers: 'object',
  providerOptions: 'object',
  reasoning: 'string',
  provider: 'function',
};
const NAMES = Object.keys({ ...NUMBERS, ...CHOICES, ...TYPES });

export function checkedOptions(given: AiSdkModelOptions): AiSdkModelOptions {
  const aliases = { maxOutputTokens: 'maxTokens', maxRetries: 'maxAttempts' };
  checkOptionNames('fromAiSdkModel', given, NAMES, { aliases });
  const options: Record<string, unknown> = { ...withoutNulls(given) };
  for (const [name, range] of Object.entries(NUMBERS)) checkNumberOption(name, options[name], range);
  for (const [name, choices] of Object.entries(CHOICES)) {
    if (options[name] !== undefined && !choices.includes(options[name] as string))
      throw new ConfigError(`${name} must be ${choices.join(' or ')}.`);
  }
  for (const [name, type] of Object.entries(TYPES)) {
    if (options[name] !== undefined && typeof options[name] !== type)
      throw new ConfigError(`${name} must be of the type ${type}.`);
  }
  if (isRecord(options.price)) {
    checkOptionNames('price', options.price, ['input', 'output', 'cacheRead', 'cacheWrite']);
    const { input = Number.NaN, output = Number.NaN } = options.price;
    for (const [name, dollars] of Object.entries({ ...options.price, input, output }))
      checkNumberOption(`price.${name}`, dollars, { min: 0 });
  }
  return options;
}
