import type { LlmReply, LlmRequest } from '@reins/core';
import type { Endpoint } from '../endpoint.ts';

const OLLAMA_PORT = '11434';
const SMALLEST_WINDOW = 2048;
const OLLAMA_DEFAULT_WINDOW = 4096;
/** Prose and code take about four characters for a token. */
const MOST_CHARACTERS_PER_TOKEN = 6;
/** Fields with which the user asks the endpoint to shorten the prompt. */
const SHORTENING_FIELDS = ['context_management', 'truncation', 'transforms'];

/** The window that a count of prompt tokens would point to, if the prompt was cut. */
function windowBehind(counted: number, { url }: Endpoint): number | undefined {
  const round = Math.round(counted / 1024) * 1024;
  if (round >= SMALLEST_WINDOW && Math.abs(counted - round) <= 4) return round;
  // Ollama drops whole messages first, which leaves a count anywhere below its window.
  if (url.port !== OLLAMA_PORT || counted < SMALLEST_WINDOW) return undefined;
  return Math.max(OLLAMA_DEFAULT_WINDOW, 2 ** Math.ceil(Math.log2(counted)));
}

/** Leaves out reasoning, which servers may drop, and indentation, which takes few tokens. */
function charactersIn({ system, tools, messages }: LlmRequest): number {
  let characters = system.length + JSON.stringify(tools).length;
  for (const { content } of messages) {
    for (const part of content) {
      if (part.type === 'text') characters += part.text.replace(/\s{2,}/g, ' ').length;
      else if (part.type === 'tool_call') characters += JSON.stringify(part.arguments).length;
    }
  }
  return characters;
}

/**
 * Finds out that a server cut the prompt without saying so, tells the user, and gives the server's window. It is a
 * guess from one conversation, so the client, which others share, does not keep it.
 */
export function silentCutWindow(endpoint: Endpoint, request: LlmRequest, { usage }: LlmReply): number | undefined {
  if (!usage) return undefined;
  const window = windowBehind(usage.inputTokens, endpoint);
  if (!window || SHORTENING_FIELDS.some((name) => endpoint.options.extraBody?.[name])) return undefined;
  const characters = charactersIn(request);
  if (characters <= usage.inputTokens * MOST_CHARACTERS_PER_TOKEN) return undefined;
  const message =
    `The endpoint ${endpoint.label} read only ${usage.inputTokens} of about ${Math.round(characters / 4)} tokens, ` +
    `so it seems to cut prompts to a context window of ${window} tokens. Raise the server's window ` +
    '(for Ollama, set OLLAMA_CONTEXT_LENGTH or num_ctx), and set maxContextTokens to the same number.';
  if (request.onNotice) request.onNotice(message);
  else endpoint.options.logger?.warn(message);
  return window;
}
