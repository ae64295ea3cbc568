import type { FinishReason } from '@reins/core';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';

/** A new reason in the SDK's union fails the build here. */
const OPENAI_FINISHES = {
  stop: 'stop',
  tool_calls: 'stop',
  function_call: 'stop',
  length: 'length',
  content_filter: 'content_filter',
} satisfies Record<NonNullable<ChatCompletionChunk.Choice['finish_reason']>, FinishReason>;

/** What other servers say, and what gateways pass on from other vendors. `failed` is worth another attempt. */
const OTHER_FINISHES: [FinishReason | 'failed', string[]][] = [
  ['stop', ['eos', 'eos_token', 'end', 'end_turn', 'stop_sequence', 'complete', 'completed', 'tool_call', 'tool_use']],
  ['length', ['max_tokens', 'model_length', 'model_context_window_exceeded']],
  ['content_filter', ['safety', 'refusal', 'sensitive', 'recitation', 'prohibited_content', 'guardrail_intervened']],
  ['pause', ['pause_turn']],
  ['failed', ['error', 'network_error', 'insufficient_system_resource', 'abort']],
];

export function finishOf(reason: string): FinishReason | 'failed' {
  const name = reason.toLowerCase();
  const ours = Object.entries(OPENAI_FINISHES).find(([known]) => known === name)?.[1];
  return ours ?? OTHER_FINISHES.find(([, names]) => names.includes(name))?.[0] ?? 'unknown';
}
