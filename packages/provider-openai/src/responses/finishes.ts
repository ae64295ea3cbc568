import type { FinishReason, LlmReply } from '@reins/core';
import type { Response, ResponseOutputMessage, ResponseStatus } from 'openai/resources/responses/responses';

// A new member in any of these three unions of the SDK fails the build here.
const STATUSES: Record<string, FinishReason> = {
  completed: 'stop',
  incomplete: 'length',
  failed: 'unknown',
  cancelled: 'unknown',
  queued: 'unknown',
  in_progress: 'unknown',
} satisfies Record<ResponseStatus, FinishReason>;

const INCOMPLETE_REASONS: Record<string, FinishReason> = {
  max_output_tokens: 'length',
  max_messages: 'length',
  reasoning_deadline_exceeded: 'length',
  content_filter: 'content_filter',
  steered: 'unknown',
} satisfies Record<NonNullable<Response.IncompleteDetails['reason']>, FinishReason>;

const IS_COMMENTARY = {
  commentary: true,
  final_answer: false,
} satisfies Record<NonNullable<ResponseOutputMessage['phase']>, boolean>;

export const isCommentary = ({ phase }: Pick<ResponseOutputMessage, 'phase'>) =>
  Boolean(phase && IS_COMMENTARY[phase] === true);

export function endingOf({ status, incomplete_details }: Partial<Response>): Pick<LlmReply, 'finish' | 'detail'> {
  const reason = incomplete_details?.reason;
  const [table, detail] = reason ? [INCOMPLETE_REASONS, reason] : [STATUSES, status || 'completed'];
  const finish = (Object.hasOwn(table, detail) && table[detail]) || 'unknown';
  return finish === 'unknown' ? { finish, detail } : { finish };
}
