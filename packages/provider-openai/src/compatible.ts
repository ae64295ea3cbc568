import { isRecord, type JsonObject, type LlmClient, ModelError } from '@reins/core';
import { asksForResponses, type OpenaiChatOptions, type OpenaiChatSdkOptions, openaiChat } from './chat/client.ts';
import { openaiResponses } from './responses/client.ts';

type Options = OpenaiChatOptions | OpenaiChatSdkOptions;

/** A client that can move from one of OpenAI's protocols to the other. */
export interface OpenaiCompatibleClient extends LlmClient {
  /** The protocol that it speaks now. */
  readonly apiFormat: 'openai-completions' | 'openai-responses';
}

/**
 * Makes a client that speaks Chat Completions, and moves to the Responses API if the endpoint says that the model
 * needs it. Use it when you do not know which of the two a model takes.
 *
 * @example
 * const llmClient = openaiCompatible({ apiKey, baseUrl: 'https://api.openai.com/v1', model: 'gpt-6.2-sol' });
 */
export function openaiCompatible(options: OpenaiChatOptions | OpenaiChatSdkOptions): OpenaiCompatibleClient {
  const chat = openaiChat(options);
  return movingClient(options.logger, chat, () => openaiResponses(forResponses(options)), { hasMoved: false });
}

/** `state` is shared by the clients that are derived for the same model. */
function movingClient(
  logger: Options['logger'],
  chat: LlmClient,
  makeResponses: () => LlmClient,
  state: { hasMoved: boolean },
): OpenaiCompatibleClient {
  let made: LlmClient | undefined;
  const responses = () => (made ??= makeResponses());
  const current = () => (state.hasMoved ? responses() : chat);
  return {
    provider: chat.provider,
    model: chat.model,
    // One origin for both, so that a session keeps its reasoning in a process that has not moved yet.
    origin: chat.origin,
    price: chat.price,
    bindsReasoning: chat.bindsReasoning,
    get apiFormat() {
      return state.hasMoved ? 'openai-responses' : 'openai-completions';
    },
    get maxTokens() {
      return current().maxTokens;
    },
    get contextWindow() {
      return current().contextWindow;
    },
    async generate(request) {
      if (state.hasMoved) return responses().generate(request);
      try {
        return await chat.generate(request);
      } catch (error) {
        if (!(error instanceof ModelError) || !asksForResponses(error.message)) throw error;
        // An error with no status came inside a stream, perhaps after some text.
        if (!error.status) request.onRetry({ attempt: 1, delayMs: 0, code: error.code, message: error.message });
      }
      const reply = await responses().generate(request);
      if (!state.hasMoved) logger?.warn('Moved to the Responses API, as the endpoint asked.', { model: chat.model });
      state.hasMoved = true;
      return reply;
    },
    derive(settings) {
      const derived = (client: LlmClient) => client.derive?.(settings) ?? client;
      const isSameModel = (settings.model ?? chat.model) === chat.model;
      return movingClient(logger, derived(chat), () => derived(responses()), isSameModel ? state : { hasMoved: false });
    },
  };
}

function forResponses(options: Options): Options {
  const extraBody = withResponsesNames(options.extraBody ?? {});
  if (options.baseUrl == null) return { ...options, extraBody };
  return { ...options, extraBody, baseUrl: options.baseUrl.replace(/\/chat\/completions\/*(?=$|\?)/, '') };
}

/** The settings that the two APIs have under different names. */
function withResponsesNames(extraBody: JsonObject): JsonObject {
  const { reasoning_effort, verbosity, max_tokens, max_completion_tokens, stream_options, ...rest } = extraBody;
  const limit = max_completion_tokens ?? max_tokens;
  if (limit) rest.max_output_tokens ??= limit;
  if (reasoning_effort) rest.reasoning = { effort: reasoning_effort, ...(isRecord(rest.reasoning) && rest.reasoning) };
  if (verbosity) rest.text = { verbosity, ...(isRecord(rest.text) && rest.text) };
  return rest;
}
