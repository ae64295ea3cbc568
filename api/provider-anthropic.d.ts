import { LlmClient } from "@reins/core";
import { ClientOptions, ClientOptions as ClientOptions$1 } from "@reins/provider-kit";
export declare function anthropicMessages(options: ClientOptions$1): LlmClient;
export type {
  ClientOptions,
};
