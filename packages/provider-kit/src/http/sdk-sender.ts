import { errorMessage, type Untyped } from '@reins/core';
import { EndpointFault, networkFault } from '../faults.ts';
import type { SdkClient } from '../options.ts';
import type { SdkPost } from '../protocol.ts';
import { responseSender } from './fetch-sender.ts';
import type { Sender } from './sender.ts';

const SECRET_FIELDS = ['apiKey', 'authToken', 'accessToken', 'awsSecretKey', 'awsSessionToken'];

/** The credentials that an SDK holds now. A token may change from one request to the next. */
export function secretsOf(client: SdkClient): string[] {
  return SECRET_FIELDS.map((name) => Reflect.get(client, name)).filter((value) => typeof value === 'string');
}

/** The SDK signs and sends. Its raw response is read like any other, so the same deadlines and retries apply. */
export function sdkSender(client: SdkClient, post: SdkPost): Sender {
  return responseSender(({ body, headers }, signal) =>
    post(JSON.parse(body.toString()), { headers, signal, maxRetries: 0 }).catch((error) => refusalIn(error, client)),
  );
}

/** An SDK throws for a status that is not 2xx, having read the body. This puts that response together again. */
function refusalIn(error: Untyped, client: SdkClient): Response {
  // The classes come from the user's copy of the SDK, which need not be ours.
  const { APIConnectionError, APIConnectionTimeoutError }: Untyped = client.constructor;
  if (error?.status >= 300 && error.status < 600 && typeof error.headers?.get === 'function') {
    // Anthropic's SDK keeps the whole body, and OpenAI's only what was under `error`.
    const said = error.error ?? errorMessage(error).replace(/^\d+ /, '');
    const body = JSON.stringify(said.error ? said : { error: said });
    return new Response(body, { status: error.status, headers: error.headers });
  }
  if (APIConnectionTimeoutError && error instanceof APIConnectionTimeoutError) {
    throw new EndpointFault("the SDK's own timeout passed", { code: 'provider_timeout' });
  }
  if (APIConnectionError && error instanceof APIConnectionError) {
    throw networkFault(error.cause ?? error, 'provider_unreachable');
  }
  // Nothing was sent, and what an SDK does before it sends is to get its credentials.
  throw new EndpointFault(errorMessage(error), { code: 'provider_authentication_failed', permanent: true });
}
