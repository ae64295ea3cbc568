import type { LlmClient } from '@reins/core';
import { type ClientOptions, createWireClient, type Protocol, type SdkClientOptions } from '@reins/provider-kit';
import { openaiSdk } from '../sdk.ts';
import { openai } from '../vendor.ts';
import { ResponsesReader } from './reader.ts';
import { assistantItems, fields, outputFields, userItems } from './request.ts';

const MAX_CALL_ID_LENGTH = 64;

/**
 * Makes a client for the Responses API. Nothing is stored at the provider: each request carries the whole conversation.
 *
 * @example
 * const llmClient = openaiResponses({ apiKey, baseUrl: 'https://api.openai.com/v1', model: 'gpt-6.2-sol' });
 */
export function openaiResponses(options: ClientOptions | SdkClientOptions): LlmClient {
  const protocol: Protocol = {
    ...openai,
    format: 'openai-responses',
    path: (base) => `${base.replace(/\/responses$/, '')}/responses`,
    sdkPost(client) {
      const { responses } = openaiSdk(client);
      return (body, settings) => responses.create(body, settings).asResponse();
    },
    historyField: 'input',
    pingsWhileWorking: true,
    quirks: { cacheMarkers: 0 },
    acceptsOwnId: (id) => id.length <= MAX_CALL_ID_LENGTH,
    mayEndReply: ({ providerData }) => (providerData?.phase ? 'always' : undefined),
    fields,
    outputFields,
    userItems,
    assistantItems,
    reader: (listener, target) => new ResponsesReader(listener, target),
  };
  return createWireClient(protocol, options);
}
