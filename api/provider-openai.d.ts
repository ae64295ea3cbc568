import { LlmClient } from "@reins/core";
import { ClientOptions, ClientOptions as ClientOptions$1, Quirks } from "@reins/provider-kit";
interface OpenaiChatOptions extends ClientOptions$1 {
  maxTokensField?: Quirks['maxTokensField'];
}
export declare function openaiChat(options: OpenaiChatOptions): LlmClient;
export declare function openaiResponses(options: ClientOptions$1): LlmClient;
export type {
  ClientOptions,
  OpenaiChatOptions,
};
