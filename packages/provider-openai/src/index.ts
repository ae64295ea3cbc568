export type { ClientOptions } from '@reins/provider-kit';
export { type OpenaiChatOptions, openaiChat } from './chat/client.ts';
export { openaiResponses } from './responses/client.ts';
