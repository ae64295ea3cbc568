import type { LlmClient } from '@reins/core';
import { type ClientOptions, createWireClient, type Protocol } from '@reins/provider-kit';
import { openai } from '../vendor.ts';
import { ResponsesReader } from './reader.ts';
import { assistantItems, fields, userItems } from './request.ts';

const MAX_CALL_ID_LENGTH = 64;

/** A client for the Responses API. Nothing is stored at the provider: each request carries the whole conversation. */
export function openaiResponses(options: ClientOptions): LlmClient {
  const protocol: Protocol = {
    ...openai,
    format: 'openai-responses',
    path: (base) => `${base.replace(/\/responses$/, '')}/responses`,
    historyField: 'input',
    quirks: { cacheMarkers: 0 },
    acceptsOwnId: (id) => id.length <= MAX_CALL_ID_LENGTH,
    fields,
    userItems,
    assistantItems,
    reader: (listener, target) => new ResponsesReader(listener, target),
  };
  return createWireClient(protocol, options);
}
