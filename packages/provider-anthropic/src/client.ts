import type Anthropic from '@anthropic-ai/sdk';
import { ConfigError, type LlmClient } from '@reins/core';
import {
  type ClientOptions,
  createWireClient,
  type Protocol,
  type SdkClient,
  type SdkClientOptions,
} from '@reins/provider-kit';
import { ERROR_CODES } from './error-codes.ts';
import { MessagesReader } from './reader.ts';
import { assistantItems, fields, mayEndReply, outputFields, userItems } from './request.ts';

const isAnthropic = (client: SdkClient): client is SdkClient & Pick<Anthropic, 'messages'> => 'messages' in client;

const protocol: Protocol = {
  provider: 'anthropic',
  format: 'anthropic-messages',
  path: (base) => `${base.replace(/\/v1(\/messages)?$/, '')}/v1/messages`,
  headers: { 'anthropic-version': '2023-06-01' },
  authenticate: (apiKey) => ({ 'x-api-key': apiKey }),
  sdkPost(client) {
    if (isAnthropic(client)) return (body, settings) => client.messages.create(body, settings).asResponse();
    throw new ConfigError(
      'The model option client must be an Anthropic, AnthropicBedrock or AnthropicVertex instance.',
    );
  },
  historyField: 'messages',
  pingsWhileWorking: true,
  quirks: { temperature: false },
  errorCodes: ERROR_CODES,
  acceptsOwnId: (id) => /^[\w-]+$/.test(id),
  mayEndReply,
  fields,
  outputFields,
  userItems,
  assistantItems,
  reader: (listener) => new MessagesReader(listener),
  async describeRefusal(status, body, headers) {
    const { APIError } = await import('@anthropic-ai/sdk/core/error');
    return APIError.generate(status, body, undefined, headers);
  },
};

/**
 * Makes a client for Anthropic's Messages API. `baseUrl` is the API's root, and no temperature is sent.
 *
 * @example
 * const llmClient = anthropicMessages({ apiKey, baseUrl: 'https://api.anthropic.com', model: 'claude-sonnet-5-6' });
 */
export function anthropicMessages(options: ClientOptions | SdkClientOptions): LlmClient {
  return createWireClient(protocol, options);
}
