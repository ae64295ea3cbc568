import { LlmClient } from "@reins/core";
import { ClientOptions, ClientOptions as ClientOptions$1, Quirks, SdkClient, SdkClientOptions, SdkClientOptions as SdkClientOptions$1 } from "@reins/provider-kit";
interface OpenaiChatOptions extends ClientOptions$1 {
  maxTokensField?: Quirks['maxTokensField'];
}
interface OpenaiChatSdkOptions extends SdkClientOptions$1, Pick<OpenaiChatOptions, 'maxTokensField'> {}
export declare function openaiChat(options: OpenaiChatOptions | OpenaiChatSdkOptions): LlmClient;
interface OpenaiCompatibleClient extends LlmClient {
  readonly apiFormat: 'openai-completions' | 'openai-responses';
}
export declare function openaiCompatible(options: OpenaiChatOptions | OpenaiChatSdkOptions): OpenaiCompatibleClient;
export declare function openaiResponses(options: ClientOptions$1 | SdkClientOptions$1): LlmClient;
export type {
  ClientOptions,
  OpenaiChatOptions,
  OpenaiChatSdkOptions,
  OpenaiCompatibleClient,
  SdkClient,
  SdkClientOptions,
};
