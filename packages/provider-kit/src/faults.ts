import { errorMessage, headOf, isRecord, type ModelErrorCode, type Untyped } from '@reins/core';

const DETAIL_LIMIT = 600;

interface FaultFacts {
  /** Known beforehand when the fault is not the endpoint's own word. */
  code?: ModelErrorCode;
  permanent?: boolean;
  status?: number;
  headers?: Headers;
}

/** One failed attempt, before it is sorted. A reader throws it with the error that it found in a stream. */
export class EndpointFault extends Error {
  override name = 'EndpointFault';
  /** What the endpoint sent: parsed JSON, or text. */
  readonly body: unknown;
  readonly facts: FaultFacts;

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

export function networkFault(error: Untyped, code: ModelErrorCode): EndpointFault {
  const root = error?.cause ?? error;
  const name = typeof root?.code === 'string' ? root.code : '';
  const message = errorMessage(root);
  const permanent = /CERT|SIGNATURE|ERR_SSL|ERR_TLS|EPROTO/.test(name) || root?.statusCode === 407;
  return new EndpointFault(message.includes(name) ? message : `${message} (${name})`, { code, permanent });
}
