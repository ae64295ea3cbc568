import type { AgentOptions, IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { Environment } from '@reins/node-kit';
import type { FetchLike } from './sdk.ts';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const WITHOUT_BODY = [204, 205, 304];
const PROBE_AFTER_MS = 30_000;

function toResponse(message: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = message;
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ]);
  if (WITHOUT_BODY.includes(status)) message.resume();
  return new Response(WITHOUT_BODY.includes(status) ? null : Readable.toWeb(message), { status, headers });
}

/**
 * As much of `fetch` as the SDK uses. The global one gives up after five silent minutes and takes no proxy from `env`.
 * It also reuses sockets, and a write sent on one that the server was just closing would have an unknown outcome.
 */
export function nodeFetch(env: Environment): FetchLike {
  return async (address, { method, headers: given, body, signal } = {}) => {
    const url = new URL(address);
    const { Agent, request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
    const agent = new Agent({ proxyEnv: LOOPBACK.test(url.hostname) ? undefined : env } as AgentOptions);
    const headers = { 'user-agent': 'reins', ...Object.fromEntries(new Headers(given)) };
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, agent, signal: signal ?? undefined }, resolve)
        .on('socket', (socket) => socket.setKeepAlive(true, PROBE_AFTER_MS))
        .on('error', reject)
        .end(body?.toString());
    });
    return toResponse(message);
  };
}
