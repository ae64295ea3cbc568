import type { ModelErrorCode } from '@reins/core';
import { type EndpointFault, errorIn } from './faults.ts';
import type { Protocol } from './protocol.ts';

export interface Diagnosis {
  code: ModelErrorCode;
  retryable: boolean;
  /** The error's type, code, parameter and message, for patterns to search. */
  evidence: string;
  contextWindow?: number;
}

const EVIDENCE_LIMIT = 4000;
const NOT_IMPLEMENTED = 501;
const isTransient = (status: number) =>
  [408, 409, 425, 429].includes(status) || (status >= 500 && status !== NOT_IMPLEMENTED);

const QUOTA =
  /insufficient[_ ](quota|balance|credits|funds)|exceeded_current_quota|billing_(error|hard_limit|not_active)|credit balance|usage_limit_reached|(spend|usage) limits?\b|spend_limit_reached/i;
const RATE = /rate[_ -]?limit|too many requests|(tokens|requests) per (min|day)|throttl|RESOURCE_EXHAUSTED/i;
const AUTHENTICATION =
  /authentication_error|permission_error|invalid[_ ](x-)?api[_ -]key|(incorrect|valid) api key|api key not valid/i;
const OVERFLOW =
  /context[_ ](length|window|size|limit)|(prompt|input) (is )?too long|request_(body_)?too_large|maximum prompt length|input token count.{0,40}exceeds|exceeded model token limit|reduce the length of the messages|range of input length|longer than the maximum model length/i;
const FILTERED = /content[_ ](filter|policy|management policy)|usage policy|data_inspection_failed/i;
const NO_MODEL =
  /model_not_found|not_found_error|(unknown|invalid|no such) model|model.{0,100}(not found|(does )?not exist)|not a valid model|model identifier is invalid/i;
const BAD_REQUEST = /invalid_(request|prompt|argument|image|value)|bad_?request|validationException/i;

const WINDOW_PATTERNS = [
  /n_ctx (\d+)/,
  /max_model_len\D{1,20}(\d+)/,
  /> ?(\d+) maximum/,
  /\d+ \+ \d+ > (\d+)/,
  /(?:context (?:length|window|size)|prompt length|model length|token limit|tokens allowed)(?: is| of| is only|:)? \(?(\d[\d,]*)/i,
];

/** The number that the first matching pattern captures. */
export function numberIn(text: string, patterns: readonly RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return digits ? Number(digits.replaceAll(',', '')) : undefined;
}

// The order matters: a quota error comes as a 429, and a rate limit can speak of too many tokens.
function codeOf(status: number | undefined, evidence: string): ModelErrorCode {
  if (status === 402 || QUOTA.test(evidence)) return 'provider_quota_exhausted';
  if (status === 429 || RATE.test(evidence)) return 'provider_rate_limited';
  if (FILTERED.test(evidence)) return 'content_filtered';
  if (status === 401 || status === 403 || AUTHENTICATION.test(evidence)) return 'provider_authentication_failed';
  if (status === 413 || OVERFLOW.test(evidence)) return 'context_window_exceeded';
  if (status === 408 || status === 504) return 'provider_timeout';
  if (status !== undefined && (status >= 500 || isTransient(status))) return 'provider_unavailable';
  if (status === 404 || NO_MODEL.test(evidence)) return 'provider_model_not_found';
  return status !== undefined || BAD_REQUEST.test(evidence) ? 'provider_rejected_request' : 'provider_unavailable';
}

/** A vendor's own code decides where the status and the wording say nothing more exact. */
function withVendorCode(guess: ModelErrorCode, stated: ModelErrorCode | undefined, status?: number): ModelErrorCode {
  if (stated === 'content_filtered') return stated;
  const isVague = guess === 'provider_unavailable' || guess === 'provider_rejected_request';
  return stated && isVague && status === undefined ? stated : guess;
}

function isRetryable(code: ModelErrorCode, status: number | undefined, headers: Headers | undefined): boolean {
  const advice = headers?.get('x-should-retry');
  if (advice === 'true' || advice === 'false') return advice === 'true';
  if (code === 'provider_rate_limited') return true;
  return (code === 'provider_unavailable' || code === 'provider_timeout') && (!status || isTransient(status));
}

export function diagnose(
  { body, facts, message }: EndpointFault,
  { errorCodes = {} }: Pick<Protocol, 'errorCodes'>,
): Diagnosis {
  if (facts.code) return { code: facts.code, retryable: !facts.permanent, evidence: '' };
  const error = errorIn(body);
  const window = error?.n_ctx && `n_ctx ${error.n_ctx}`;
  const detail = typeof error?.details?.error_code === 'string' ? error.details.error_code : undefined;
  const labels = [error?.code, error?.type, detail, error?.status, error?.param, window].filter(
    (label) => typeof label === 'string',
  );
  const evidence = [...labels, message].join(' ').slice(0, EVIDENCE_LIMIT);
  // Inside a stream, gateways give the upstream status as the error's code.
  const status = facts.status ?? [error?.code, error?.status].map(Number).find((code) => code >= 400 && code < 600);
  const listed = (label: string) => (Object.hasOwn(errorCodes, label) ? errorCodes[label] : undefined);
  // A code in the details names one exact cause, so it outranks the status and the wording.
  const code = listed(detail) ?? withVendorCode(codeOf(status, evidence), labels.map(listed).find(Boolean), status);
  const statesWindow = code === 'context_window_exceeded' || evidence.includes('max_model_len');
  return {
    code,
    evidence,
    retryable: isRetryable(code, status, facts.headers),
    contextWindow: statesWindow ? numberIn(evidence, WINDOW_PATTERNS) : undefined,
  };
}
