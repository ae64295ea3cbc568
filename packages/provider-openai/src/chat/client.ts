import { ConfigError, type LlmClient } from '@reins/core';
import { type ClientOptions, createWireClient, type Protocol, type Quirks } from '@reins/provider-kit';
import { openai } from '../vendor.ts';
import { ChatReader } from './reader.ts';
import { assistantItems, fields, preamble, userItems } from './request.ts';

export interface OpenaiChatOptions extends ClientOptions {
  /** The field that carries `maxTokens`. By default `max_tokens`, until the endpoint asks for the other. */
  maxTokensField?: Quirks['maxTokensField'];
}

const LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens', 'none'];

/** A client for Chat Completions, as OpenAI and the many servers that imitate it speak it. */
export function openaiChat(options: OpenaiChatOptions): LlmClient {
  const maxTokensField = options?.maxTokensField ?? 'max_tokens';
  if (!LIMIT_FIELDS.includes(maxTokensField)) {
    throw new ConfigError(`The model option maxTokensField must be ${LIMIT_FIELDS.join(' or ')}.`);
  }
  const protocol: Protocol = {
    ...openai,
    format: 'openai-completions',
    path: (base) => `${base.replace(/\/chat\/completions$/, '')}/chat/completions`,
    historyField: 'messages',
    endsWithDone: true,
    quirks: { maxTokensField, callIds: 'any' },
    fields,
    preamble,
    userItems,
    assistantItems,
    reader: (listener) => new ChatReader(listener),
  };
  return createWireClient(protocol, options);
}
