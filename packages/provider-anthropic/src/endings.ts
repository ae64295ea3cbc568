import type { Message, StopReason } from '@anthropic-ai/sdk/resources/messages';
import type { ErrorType } from '@anthropic-ai/sdk/resources/shared';
import type { FinishReason, LlmReply, ModelErrorCode } from '@reins/core';

// A new member in either of these unions of the SDK fails the build here.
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

export const ERROR_CODES = {
  invalid_request_error: 'provider_rejected_request',
  authentication_error: 'provider_authentication_failed',
  permission_error: 'provider_authentication_failed',
  billing_error: 'provider_quota_exhausted',
  not_found_error: 'provider_model_not_found',
  rate_limit_error: 'provider_rate_limited',
  timeout_error: 'provider_timeout',
  api_error: 'provider_unavailable',
  overloaded_error: 'provider_unavailable',
  conflict_error: 'provider_unavailable',
  memory_precondition_failed_error: 'provider_rejected_request',
  memory_path_conflict_error: 'provider_rejected_request',
} satisfies Record<ErrorType, ModelErrorCode>;

export type Ending = Pick<LlmReply, 'finish' | 'detail'>;

export function endingOf(reason: string, details: Message['stop_details'] | undefined): Ending {
  // Servers that imitate Messages let OpenAI's two usual reasons through.
  const name = { stop: 'end_turn', tool_calls: 'tool_use' }[reason] ?? reason;
  const finish = (Object.hasOwn(FINISHES, name) && FINISHES[name]) || 'unknown';
  const detail = finish === 'unknown' ? reason : [details?.category, details?.explanation].filter(Boolean).join(': ');
  return detail ? { finish, detail } : { finish };
}
