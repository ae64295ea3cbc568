import { errorMessage, type Untyped } from '@reins/core';
import { EndpointFault } from '@reins/provider-kit';

export const brokenStream = (why: string) => new EndpointFault(why, { code: 'provider_stream_broken' });

/**
 * What a provider threw or streamed, in the terms that Reins sorts failures by. It goes by shape, since each provider
 * brings its own copy of the error classes. The error itself is dropped, because it holds the whole request.
 */
export function faultOf(error: Untyped, isInStream: boolean): EndpointFault {
  if (error instanceof EndpointFault) return error;
  const message = errorMessage(error?.error ?? error);
  const { name, statusCode, responseHeaders, data } = Object(error);
  if (statusCode >= 300 || (isInStream && !(error instanceof Error))) {
    // Bedrock names the kind of error only in a header.
    const type = responseHeaders?.['x-amzn-errortype'] ?? error?.type;
    const body = {
      error: { type, code: error?.code, ...(data?.error ?? error?.error), message: message || error.responseBody },
    };
    return new EndpointFault(body, { status: statusCode, headers: new Headers(responseHeaders) });
  }
  if (isInStream || statusCode) return brokenStream(message);
  if (/^AI_Load(APIKey|Setting)Error$/.test(name) || /credential/i.test(message))
    return new EndpointFault(message, { code: 'provider_authentication_failed', permanent: true });
  if (name === 'AI_APICallError' || error?.cause?.code)
    return new EndpointFault(message, { code: 'provider_unreachable', permanent: error.isRetryable === false });
  // What is left was refused before it was sent: a setting, or a prompt that the provider cannot express.
  return new EndpointFault(message, { code: 'provider_rejected_request', permanent: true });
}
