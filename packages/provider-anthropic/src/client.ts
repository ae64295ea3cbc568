import type { LlmClient } from '@reins/core';
import { type ClientOptions, createWireClient, type Protocol } from '@reins/provider-kit';
import { MessagesReader } from './reader.ts';
import { assistantItems, fields, userItems } from './request.ts';

const protocol: Protocol = {
  provider: 'anthropic',
  format: 'anthropic-messages',
  path: (base) => `${base.replace(/\/v1(\/messages)?$/, '')}/v1/messages`,
  headers: { 'anthropic-version': '2023-06-01' },
  authenticate: (apiKey) => ({ 'x-api-key': apiKey }),
  historyField: 'messages',
  quirks: { temperature: false },
  acceptsOwnId: (id) => /^[\w-]+$/.test(id),
  fields,
  userItems,
  assistantItems,
  reader: (listener) => new MessagesReader(listener),
  async describeRefusal(status, body, headers) {
    const { APIError } = await import('@anthropic-ai/sdk/core/error');
    return APIError.generate(status, body, undefined, headers);
  },
};

/** A client for Anthropic's Messages API. `baseUrl` is the API's root, and no temperature is sent. */
export function anthropicMessages(options: ClientOptions): LlmClient {
  return createWireClient(protocol, options);
}
