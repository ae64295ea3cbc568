import { errorMessage, headOf, isRecord, type ModelErrorCode, type Untyped } from '@reins/core';

const DETAIL_LIMIT = 600;

/** What is known of a fault besides the endpoint's words. */
interface FaultFacts {
  /** The fault's code, where it need not be worked out from what the endpoint said. */
  code?: ModelErrorCode;
  /** Whether a fault with a `code` would only happen again, so that it is not retried. */
  permanent?: boolean;
  /** Advice for the user, in place of the general advice for the code. */
  cure?: string;
  /** The response's HTTP status. */
  status?: number;
  /** The response's headers. */
  headers?: Headers;
}

/** One failed attempt, before it is sorted. A reader throws it with the error that it found in a stream. */
export class EndpointFault extends Error {
  /** The name of the error's class. */
  override name = 'EndpointFault';
  /** What the endpoint sent: parsed JSON, or text. */
  readonly body: unknown;
  /** What else is known of the fault. */
  readonly facts: FaultFacts;

  /** Makes a fault of the endpoint's error, or of a few words that say what went wrong. */
  constructor(body: unknown, facts: FaultFacts = {}) {
    super(detailOf(body));
    this.body = body;
    this.facts = facts;
  }
}

/** Servers nest their error in an array, under `error`, under `detail`, or not at all. */
export function errorIn(body: Untyped): Untyped {
  const top = Array.isArray(body) ? body[0] : body;
  return isRecord(top?.error) ? top.error : top;
}

function detailOf(body: unknown): string {
  const error = errorIn(body);
  const said = isRecord(error) ? (error.message ?? error.error ?? error.detail ?? error) : (error ?? '');
  const text = typeof said === 'string' ? said : JSON.stringify(said);
  // A gateway's own message can be as bare as "Provider returned error".
  const upstream = error?.metadata?.raw;
  return typeof upstream === 'string' ? `${text}: ${upstream}` : text;
}

/** One short line, with nothing in it that a terminal would obey. Of a web page, only the title. */
export function oneLine(detail: string): string {
  const start = headOf(detail, 8 * DETAIL_LIMIT);
  const text = /^\s*</.test(start) ? (/<title>([^<]*)/i.exec(start)?.[1] ?? start.replace(/<[^<>]*>/g, ' ')) : start;
  return headOf(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), DETAIL_LIMIT);
}

/** A reply past a size limit. It is not asked for again, since each attempt would be paid for in full. */
export function tooLarge(why: string): EndpointFault {
  const cure = 'Check that the server keeps to maxTokens, and that the model is not repeating itself.';
  return new EndpointFault(why, { code: 'provider_stream_broken', permanent: true, cure });
}

export function networkFault(error: Untyped, code: ModelErrorCode): EndpointFault {
  if (error instanceof EndpointFault) return error;
  const root = error?.cause ?? error;
  const name = typeof root?.code === 'string' ? root.code : '';
  const message = errorMessage(root);
  const permanent = /CERT|SIGNATURE|ERR_SSL|ERR_TLS|EPROTO/.test(name) || root?.statusCode === 407;
  return new EndpointFault(message.includes(name) ? message : `${message} (${name})`, { code, permanent });
}
