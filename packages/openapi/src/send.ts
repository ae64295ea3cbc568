import { clipText, errorMessage, ToolError } from '@reins/core';
import { type Credentials, hide } from './credentials.ts';
import type { Settings } from './options.ts';
import { resultOf } from './response.ts';

export interface ApiRequest {
  url: URL;
  method: string;
  headers: Headers;
  body: string | FormData | undefined;
  signal: AbortSignal;
  credentials: Credentials;
  isWrite: boolean;
  /** Whether it carries an idempotency key. */
  hasKey: boolean;
  /** Whether an earlier attempt under that key may have taken effect. */
  isRepeat: boolean;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 5;
const LONGEST_ERROR = 4000;
/** A gateway gives these before the service looks at the key, so they say nothing about an earlier attempt. */
const TURNED_AWAY = [401, 403, 407, 421, 425, 429];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

/** Throws a `ToolError` only when the request is known to have changed nothing. Any other error leaves a write unknown. */
export async function send(request: ApiRequest, settings: Settings): Promise<unknown> {
  const { isWrite, isRepeat, credentials } = request;
  const unclear = (message: string) => (isWrite ? new Error(message) : new ToolError(message));
  let response: Response;
  try {
    response = await fetchWithinOrigin(request, settings);
    if (response.ok) return await resultOf(response, settings.maxResponseBytes, credentials.secrets);
  } catch (error) {
    if (error instanceof ToolError && !isRepeat) throw error;
    request.signal.throwIfAborted();
    // The error itself is not passed on, since it may hold the request.
    throw unclear(`The request failed: ${hide(errorMessage(Object(error).cause ?? error), credentials.values)}`);
  }

  const { status } = response;
  if (REDIRECTS.includes(status)) {
    await response.body?.cancel().catch(() => {});
    const target = URL.parse(response.headers.get('location') ?? '', request.url.href);
    const where = target ? hide(target.origin + target.pathname, credentials.values) : 'no valid address';
    // "See other" is how a service says that a write is done.
    if (isWrite && status === 303) return { status, location: where };
    const message = `The service answered ${status}, a redirect to ${where}, which was not followed.`;
    throw status >= 307 && !isRepeat ? new ToolError(message) : unclear(message);
  }
  const detail = await resultOf(response, settings.maxResponseBytes, credentials.values).catch(() => '');
  const text = typeof detail === 'string' ? detail : JSON.stringify(detail);
  const message = `The service answered ${status}: ${clipText(text, LONGEST_ERROR)}`;
  throw isRefusal(status, request) ? new ToolError(message) : unclear(message);
}

function isRefusal(status: number, { hasKey, isRepeat }: ApiRequest): boolean {
  // 408 and 499 tell of a connection that was given up. Under a key, 409 can mean that an attempt is still at work.
  if (status === 408 || status === 499 || (status === 409 && hasKey)) return false;
  return status >= 400 && status < 500 && !(isRepeat && TURNED_AWAY.includes(status));
}

/** Follows only the redirects that stay on the origin, and for a write only those which say that it was not done. */
async function fetchWithinOrigin(request: ApiRequest, { fetch = globalThis.fetch }: Settings): Promise<Response> {
  let { url, method, body } = request;
  const { headers, signal, isWrite } = request;
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url.href, { method, headers, body, signal, redirect: 'manual' }).catch((error) => {
      const code = Object(Object(error).cause).code;
      if (!NEVER_CONNECTED.includes(code)) throw error;
      throw new ToolError(`${url.origin} cannot be reached (${code}). Nothing was sent.`);
    });
    const { status } = response;
    const location = REDIRECTS.includes(status) && response.headers.get('location');
    const next = location ? URL.parse(location, url.href) : null;
    if (next?.origin !== url.origin || redirects === MOST_REDIRECTS || (isWrite && status < 307)) return response;
    await response.body?.cancel();
    if (status === 303 && method !== 'HEAD') [method, body] = ['GET', undefined];
    url = next;
  }
}
