import { LlmClient } from "@reins/core";
import { ClientOptions, ClientOptions as ClientOptions$1, SdkClient, SdkClientOptions, SdkClientOptions as SdkClientOptions$1 } from "@reins/provider-kit";
export declare function anthropicMessages(options: ClientOptions$1 | SdkClientOptions$1): LlmClient;
export type {
  ClientOptions,
  SdkClient,
  SdkClientOptions,
};
