export type { ClientOptions, SdkClient, SdkClientOptions } from '@reins/provider-kit';
export { type OpenaiChatOptions, type OpenaiChatSdkOptions, openaiChat } from './chat/client.ts';
export { type OpenaiCompatibleClient, openaiCompatible } from './compatible.ts';
export { openaiResponses } from './responses/client.ts';
