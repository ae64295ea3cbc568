import { ConfigError, type LlmClient, type Logger } from '@reins/core';
import type { Environment } from '@reins/node-kit';
import { checkValues, MODEL_RULES } from './check-options.ts';
import type { ModelOptions } from './options.ts';

const ADAPTERS = {
  'openai-completions': async () => (await import('@reins/provider-openai')).openaiChat,
  'openai-responses': async () => (await import('@reins/provider-openai')).openaiResponses,
  'anthropic-messages': async () => (await import('@reins/provider-anthropic')).anthropicMessages,
};

export interface ClientSurroundings {
  /** For the proxy variables. */
  env?: Environment;
  logger?: Logger;
}

/** The model options that are set, out of any others. */
export function modelOptionsOf(options: Partial<ModelOptions>): Partial<ModelOptions> {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in MODEL_RULES && value !== undefined),
  );
}

/** A client for the protocol that `apiFormat` names. Only that adapter is loaded. */
export async function createLlmClient({
  env,
  logger,
  ...options
}: Partial<ModelOptions> & ClientSurroundings): Promise<LlmClient> {
  checkValues(options, MODEL_RULES);
  const missing = (['apiKey', 'baseUrl', 'model'] as const).filter((name) => options[name] === undefined);
  if (missing.length)
    throw new ConfigError(`Give an llmClient, or apiKey, baseUrl and model. Missing: ${missing.join(', ')}.`);
  const { apiFormat = 'openai-completions', ...settings } = options as ModelOptions;
  const adapter = await ADAPTERS[apiFormat]();
  return adapter({ ...settings, env, logger });
}
