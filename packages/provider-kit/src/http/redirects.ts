import type { Endpoint } from '../endpoint.ts';
import { EndpointFault } from '../faults.ts';
import { usesSdk } from '../options.ts';
import type { Post } from './sender.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 307, 308]);

/** The request that a redirect asks for, or undefined when the fault is not one. */
export function redirected(endpoint: Endpoint, post: Post, fault: unknown, hops: number): Post | undefined {
  if (!(fault instanceof EndpointFault) || !REDIRECTS.has(fault.facts.status ?? 0)) return undefined;
  // An SDK chooses its own URL, and follows the redirects that it trusts.
  if (usesSdk(endpoint.options)) return undefined;
  const location = fault.facts.headers?.get('location');
  const url = location && URL.parse(location, post.url.href);
  if (!url) return undefined;
  const refuse = (why: string) => new EndpointFault(why, { code: 'provider_unreachable', permanent: true });
  if (hops >= MAX_REDIRECTS) throw refuse(`it redirected more than ${MAX_REDIRECTS} times`);
  if (url.protocol !== 'https:' && url.protocol !== post.url.protocol) throw refuse('it redirected away from HTTPS');
  const upgraded = url.host === post.url.host && url.port === '';
  return {
    url,
    body: post.body,
    headers: url.origin === post.url.origin || upgraded ? post.headers : endpoint.publicHeaders,
  };
}
