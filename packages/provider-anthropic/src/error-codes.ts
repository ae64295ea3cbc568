import type * as Messages from '@anthropic-ai/sdk/resources/messages/messages';
import type * as Shared from '@anthropic-ai/sdk/resources/shared';
import type { ModelErrorCode } from '@reins/core';

/** The `details.error_code` of each error class in a module of the SDK. A 400 is a rejected request whatever its code. */
type DetailCodes<Module> = {
  [Name in keyof Module]: Module[Name] extends {
    prototype: { status: infer Status; details: { error_code: infer Code } };
  }
    ? Status extends 400
      ? never
      : Code
    : never;
}[keyof Module];

// A new type or code in the SDK fails the build here, until somebody has decided whether it is worth a retry.
const ERROR_TYPES = {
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
} satisfies Record<Shared.ErrorType, ModelErrorCode>;

const DETAIL_CODES = {
  contract_spend_limit_reached: 'provider_quota_exhausted',
  enforced_spend_limit_reached: 'provider_quota_exhausted',
  linked_organization_billing_unavailable: 'provider_quota_exhausted',
  linked_organization_spend_limit_reached: 'provider_quota_exhausted',
  ramp_limit_exceeded: 'provider_rate_limited',
  schema_compilation_rate_limit_exceeded: 'provider_rate_limited',
  cmek_context_unavailable: 'provider_unavailable',
  cmek_key_unreachable: 'provider_unavailable',
  compaction_unavailable: 'provider_unavailable',
  storage_not_ready: 'provider_unavailable',
  request_body_too_large_after_decoding: 'context_window_exceeded',
  // These come as 403, 404 or 409, although the key, the model and the server are all in order.
  linked_billing_required: 'provider_rejected_request',
  organization_media_urls_disabled: 'provider_rejected_request',
  sandbox_egress_restricted: 'provider_rejected_request',
  skill_name_taken: 'provider_rejected_request',
  thread_not_found: 'provider_rejected_request',
} satisfies Record<DetailCodes<typeof Shared> | DetailCodes<typeof Messages>, ModelErrorCode>;

export const ERROR_CODES = { ...ERROR_TYPES, ...DETAIL_CODES };
