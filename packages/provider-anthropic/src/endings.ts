import type { Message, StopReason } from '@anthropic-ai/sdk/resources/messages';
import type { FinishReason, LlmReply } from '@reins/core';

// A new member in this union of the SDK fails the build here.
const FINISHES: Record<string, FinishReason> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'stop',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  pause_turn: 'pause',
  refusal: 'content_filter',
  // Anthropic says to discard such a reply, and not to run its calls.
  schema_enforcement_failed: 'unknown',
} satisfies Record<StopReason, FinishReason>;

export type Ending = Pick<LlmReply, 'finish' | 'detail'>;

export function endingOf(reason: string, details: Message['stop_details'] | undefined): Ending {
  // Servers that imitate Messages let OpenAI's two usual reasons through.
  const name = { stop: 'end_turn', tool_calls: 'tool_use' }[reason] ?? reason;
  const finish = (Object.hasOwn(FINISHES, name) && FINISHES[name]) || 'unknown';
  const detail = finish === 'unknown' ? reason : [details?.category, details?.explanation].filter(Boolean).join(': ');
  return detail ? { finish, detail } : { finish };
}
