import type { LanguageModel, wrapLanguageModel } from 'ai';

// The AI SDK's contract with its providers, as `ai` itself sees it. So `ai` is the only peer.

/** A language model of the AI SDK, such as `google('gemini-2.5-pro')`. */
export type AiSdkModel = Exclude<LanguageModel, string>;
export type Model = ReturnType<typeof wrapLanguageModel>;
export type CallOptions = Parameters<Model['doStream']>[0];
export type PromptMessage = CallOptions['prompt'][number];
export type ProviderOptions = NonNullable<CallOptions['providerOptions']>;
export type StreamPart =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;
