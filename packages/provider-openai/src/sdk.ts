import { ConfigError } from '@reins/core';
import type { SdkClient } from '@reins/provider-kit';
import type OpenAI from 'openai';

const isOpenai = (client: SdkClient): client is OpenAI => 'chat' in client && 'responses' in client;

export function openaiSdk(client: SdkClient): OpenAI {
  if (isOpenai(client)) return client;
  throw new ConfigError('The model option client must be an OpenAI or AzureOpenAI instance, from the openai package.');
}
