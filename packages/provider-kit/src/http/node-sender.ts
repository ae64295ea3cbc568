import type { Agent, AgentOptions, IncomingMessage, RequestOptions, request } from 'node:http';
import type { Readable } from 'node:stream';
import { ConfigError } from '@reins/core';
import type { Environment } from '../options.ts';
import type { Sender } from './sender.ts';

const IDLE_SOCKET_MS = 60_000;

interface Target {
  request: typeof request;
  options: RequestOptions;
}

/** Clients have no `close()`, so they share their sockets. An idle one does not keep the process alive. */
const pools = new Map<string, Agent>();

// An ESM import of node:http evaluates its WebSocket getter, which loads all of undici.
const moduleFor = (url: URL) => process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');

function nodeKnowsProxies(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return major > 24 || (major === 24 && minor >= 5) || (major === 22 && minor >= 21);
}

function proxySettings(url: URL, env: Environment): Record<string, string> | undefined {
  const read = (name: string) => (env[name.toLowerCase()] || env[name])?.trim();
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = read(name);
  if (!value) return undefined;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (!proxy || !/^https?:$/.test(proxy.protocol)) throw new ConfigError(`${name} must be an http:// or https:// URL.`);
  if (!nodeKnowsProxies()) throw new ConfigError(`${name} needs Node 22.21, 24.5 or later. Upgrade Node, or unset it.`);
  return { HTTP_PROXY: proxy.href, HTTPS_PROXY: proxy.href, NO_PROXY: read('NO_PROXY') ?? '' };
}

function decompressed(response: IncomingMessage, onError: (error: unknown) => void): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase();
  if (!encoding || encoding === 'identity') return response;
  const zlib = process.getBuiltinModule('node:zlib');
  const create = { br: zlib.createBrotliDecompress, zstd: zlib.createZstdDecompress }[encoding] ?? zlib.createUnzip;
  const decoder = create().on('error', onError);
  response.on('close', () => response.complete || decoder.destroy());
  return response.pipe(decoder);
}

function headersOf({ headersDistinct }: IncomingMessage): Headers {
  return new Headers(Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]));
}

export function nodeSender(endpoint: URL, env: Environment): Sender {
  const proxyEnv = proxySettings(endpoint, env);
  const route = JSON.stringify(proxyEnv ?? {});

  function poolFor(url: URL): Agent {
    const key = url.protocol + route;
    const known = pools.get(key);
    if (known) return known;
    const options = { keepAlive: true, maxFreeSockets: Infinity, timeout: IDLE_SOCKET_MS, proxyEnv } as AgentOptions;
    const pool = new (moduleFor(url).Agent)(options);
    pools.set(key, pool);
    return pool;
  }

  function targetOf(url: URL): Target {
    const { protocol, hostname, port, path, auth } = process.getBuiltinModule('node:url').urlToHttpOptions(url);
    const options = { protocol, hostname, port, path, auth, method: 'POST', agent: poolFor(url) };
    return { request: moduleFor(url).request, options };
  }

  /** Only a redirect goes anywhere else. */
  let usual: Target | undefined;

  return ({ url, headers, body }, receiver) => {
    usual ??= targetOf(endpoint);
    const target = url === endpoint ? usual : targetOf(url);
    const onError = (error: unknown) => receiver.onError(error);
    const request = target.request({ ...target.options, headers }, (response) => {
      response.on('error', onError);
      receiver.onResponse(response.statusCode ?? 0, () => headersOf(response));
      decompressed(response, onError)
        .setEncoding('utf8')
        .on('data', (text: string) => receiver.onText(text, response.complete))
        .on('end', () => receiver.onEnd());
    });
    request.on('error', onError).end(body);
    return () => request.destroy();
  };
}
