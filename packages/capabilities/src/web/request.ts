import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Environment } from '@reins/node-kit';
import { hostOf } from './address-guard.ts';

const LARGEST_BODY_BYTES = 5 * 1024 * 1024;
const HEADERS = { 'user-agent': 'reins', accept: 'text/html, text/*, */*;q=0.8', 'accept-encoding': 'gzip, br' };

/** A GET that goes to the given addresses and no other: the name is not looked up again, here or by a proxy. */
export async function get(url: URL, addresses: readonly string[], env: Environment, signal: AbortSignal) {
  const [host, first = ''] = [hostOf(url), addresses[0]];
  const lookup: LookupFunction = (_name, { all }, done) =>
    process.nextTick(() =>
      done(null, all ? addresses.map((address) => ({ address, family: isIP(address) })) : first, isIP(first)),
    );
  const proxy = proxyFor(url, env);
  const route = proxy
    ? {
        hostname: first,
        servername: isIP(host) ? '' : host,
        agent: new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal }),
      }
    : { lookup, agent: false };
  const options = { ...route, signal, headers: { ...HEADERS, host: url.host } };
  return new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? https : http).get(url, options, resolve).on('error', reject);
  });
}

function proxyFor(url: URL, env: Environment): string | undefined {
  const setting = (name: string) => env[name] || env[name.toUpperCase()];
  const isExempt = (setting('no_proxy') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some(
      (entry) => entry === '*' || (entry && [hostOf(url), url.host].some((host) => `.${host}`.endsWith(`.${entry}`))),
    );
  const proxy = isExempt ? undefined : setting(`${url.protocol.slice(0, -1)}_proxy`);
  return proxy && (proxy.includes('://') ? proxy : `http://${proxy}`);
}

/** The limit counts bytes after decompression. */
export async function readBody(response: IncomingMessage): Promise<{ bytes: Buffer; isCut: boolean }> {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  const body: Readable = /^(?:br|gzip|deflate)$/.test(encoding)
    ? pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {})
    : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, LARGEST_BODY_BYTES)), isCut: size > LARGEST_BODY_BYTES };
}
