import { LlmClient, Tool } from "@reins/core";
import { ClientOptions } from "@reins/provider-kit";
import { LanguageModel, ToolSet, wrapLanguageModel } from "ai";
type AiSdkModel = Exclude<LanguageModel, string>;
type Model = ReturnType<typeof wrapLanguageModel>;
type CallOptions = Parameters<Model['doStream']>[0];
type Shared = 'temperature' | 'contextWindow' | 'price' | 'headers' | 'maxAttempts' | 'retryDelayMs';
interface AiSdkModelOptions extends Pick<ClientOptions, Shared> {
  maxTokens?: number;
  reasoning?: CallOptions['reasoning'];
  providerOptions?: CallOptions['providerOptions'];
  promptCache?: 'off' | 'anthropic';
  structuredOutput?: 'auto' | 'native' | 'prompt';
  idleTimeoutMs?: number;
  provider?(modelId: string): AiSdkModel;
}
export declare function fromAiSdkModel(given: AiSdkModel, settings?: AiSdkModelOptions): LlmClient;
interface AiSdkToolOptions<Name extends string = string> {
  reads?: readonly Name[];
  untrusted?: readonly Name[];
}
export declare function fromAiSdkTools<Tools extends ToolSet>(tools: Tools, options?: AiSdkToolOptions<keyof Tools & string>): Tool[];
export type {
  AiSdkModelOptions,
  AiSdkToolOptions,
};
