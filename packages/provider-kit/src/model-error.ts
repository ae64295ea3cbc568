import { isRecord, ModelError, type ModelErrorCode, redact } from '@reins/core';
import type { Diagnosis } from './diagnosis.ts';
import type { Endpoint } from './endpoint.ts';
import { type EndpointFault, oneLine } from './faults.ts';
import { usesSdk } from './options.ts';

const WORDING: Record<ModelErrorCode, [cause: string, cure: string]> = {
  provider_authentication_failed: [
    'refused the API key',
    'Check that the key is for this endpoint and may use this model.',
  ],
  provider_rate_limited: ['is limiting the rate of requests', 'Wait and try again, or have the limit raised.'],
  provider_quota_exhausted: ['says that the quota or credit is used up', "Check the account's plan and billing."],
  provider_model_not_found: ['has no such model or route', "Check the model's name, the base URL and the API format."],
  provider_rejected_request: ['rejected the request', 'Check the model settings, extraBody and the API format.'],
  provider_unavailable: ['failed to answer', 'Try again later, or use another model.'],
  provider_unreachable: [
    'could not be reached',
    'Check the base URL, that the server is running, and any proxy or certificate.',
  ],
  provider_timeout: ['took too long', 'Try again, or raise firstEventTimeoutMs or idleTimeoutMs for a slow model.'],
  provider_stream_broken: [
    'broke off its reply',
    'Try again. If it keeps happening, check the API format and any proxy in between.',
  ],
  context_window_exceeded: [
    'found the request too large',
    'Shorten or compact the conversation, or use a larger context window.',
  ],
  content_filtered: ['blocked the request with its content filter', 'Reword the request.'],
};

function wordingOf({ options }: Endpoint, code: ModelErrorCode): [cause: string, cure: string] {
  if (code !== 'provider_authentication_failed' || !usesSdk(options)) return WORDING[code];
  return [
    'got no credentials that it accepts',
    "Check the SDK client's credentials, and that they may use this model.",
  ];
}

/** What went wrong, with no advice, since another attempt may follow. */
export function causeOf(endpoint: Endpoint, fault: EndpointFault, { code }: Diagnosis): string {
  const status = fault.facts.status ? ` (HTTP ${fault.facts.status})` : '';
  const detail = oneLine(endpoint.withoutSecrets(fault.message));
  const said = detail ? `: ${redact(detail).replace(/\.$/, '')}` : '';
  return `The endpoint ${endpoint.label} ${wordingOf(endpoint, code)[0]}${status}${said}.`;
}

export async function toModelError(
  endpoint: Endpoint,
  fault: EndpointFault,
  diagnosis: Diagnosis,
  attempts: number,
  cure = fault.facts.cure ?? wordingOf(endpoint, diagnosis.code)[1],
): Promise<ModelError> {
  const { code, contextWindow } = diagnosis;
  const { status, headers } = fault.facts;
  const tried = attempts > 1 ? ` Gave up after ${attempts} attempts.` : '';
  const message = `${causeOf(endpoint, fault, diagnosis)}${tried} ${cure}`;
  const body = isRecord(fault.body) ? fault.body : { error: { message: oneLine(fault.message) } };
  const cause = status && headers ? await endpoint.protocol.describeRefusal?.(status, body, headers) : undefined;
  return new ModelError(code, message, { status, contextWindow, ...(cause && { cause }) });
}
