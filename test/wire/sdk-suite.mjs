// What a client must do when its requests go through a vendor's SDK.
import { createServer, request as httpRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { llmClientContract } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import cases from './cases.mjs';
import { scriptFor } from './contract-replies.mjs';
import { API_KEY, endpoint, failureOf, generate, listen, refusal, wires } from './endpoint.mjs';
import { status } from './frames.mjs';
import { playCase } from './play-case.mjs';

function passOn(reply, response) {
  response.writeHead(reply.statusCode, reply.headers).flushHeaders();
  reply.pipe(response);
}

/**
 * The usual endpoint, behind a loopback front that stands for a cloud's own paths and framing.
 * `cloud` is `{ format, sdk(origin, apiKey), unwrap?(body, url), relay?(reply, response) }`.
 */
export async function cloudEndpoint(cloud, replies, { apiKey = API_KEY, ...options } = {}) {
  const { format, sdk, unwrap = (body) => body, relay = passOn } = cloud;
  const stage = await endpoint(format, replies);
  const received = [];
  const front = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    received.push({ url: request.url, headers: request.headers });
    const inner = httpRequest(stage.origin + wires[format].path, { method: 'POST', agent: false }, (reply) => {
      reply.on('error', () => response.destroy());
      (reply.statusCode === 200 ? relay : passOn)(reply, response);
    });
    inner.on('error', () => response.destroy()).end(JSON.stringify(unwrap(body, request.url)));
    response.on('close', () => inner.destroy());
  });
  const client = sdk(`http://127.0.0.1:${await listen(front)}`, apiKey);
  return { ...stage, received, client: wires[format].create({ client, model: 'm', retryDelayMs: 1, ...options }) };
}

/** `cloud.expected` is the URL and the headers that the cloud must see. */
export function sdkSuite(cloud) {
  const { format } = cloud;

  test("uses the SDK's address and authentication, and adds the given headers", async () => {
    const { client, received } = await cloudEndpoint(cloud, [], { headers: { 'X-Team': 'ledger' } });
    await generate(client);
    expect(received).toMatchObject([cloud.expected]);
    expect(received[0].headers['x-team']).toBe('ledger');
  });

  const contract = llmClientContract(async (replies, apiKey) => {
    const { client, raw } = await cloudEndpoint(cloud, scriptFor(format, replies, apiKey), { apiKey });
    return { client, requests: () => raw };
  });
  for (const { name, run } of contract) test(name, run);

  test.for(Object.entries(cases[format]))('%s', async ([, wireCase]) => {
    await playCase(await cloudEndpoint(cloud, wireCase.replies), wireCase);
  });

  test('only one layer retries, and it follows Retry-After', async () => {
    const busy = status(503, '<title>Busy</title>', { 'retry-after-ms': '3' });
    const { client, received } = await cloudEndpoint(cloud, Array(9).fill(busy), { maxAttempts: 3 });
    const onRetry = vi.fn();
    expect(await failureOf(generate(client, { onRetry }))).toMatchObject({
      code: 'provider_unavailable',
      status: 503,
      message: expect.stringContaining('(HTTP 503): Busy.'),
    });
    expect(received).toHaveLength(3);
    expect(onRetry.mock.calls).toMatchObject([[{ delayMs: 3 }], [{ delayMs: 3 }]]);
  });

  test('learns from a refusal', async () => {
    const { client } = await cloudEndpoint(cloud, [refusal('max_tokens: 65536 > 8192, which is the maximum')]);
    await generate(client);
    expect(client.maxTokens).toBe(8192);
  });

  test('shows no credential in an error', async () => {
    const { client } = await cloudEndpoint(cloud, [refusal(`Bad key ${API_KEY}`, 401)]);
    const error = await failureOf(generate(client));
    expect(error).toMatchObject({ code: 'provider_authentication_failed', cause: { status: 401 } });
    expect(inspect([error, client], { depth: 9 })).not.toContain(API_KEY);
  });

  test('a dropped connection is unreachable, and no answer is a timeout', async () => {
    const dropped = await cloudEndpoint(cloud, [(response) => response.destroy()], { maxAttempts: 1 });
    expect(await failureOf(generate(dropped.client))).toMatchObject({ code: 'provider_unreachable' });
    const silent = await cloudEndpoint(cloud, [() => {}], { maxAttempts: 1, firstEventTimeoutMs: 30 });
    expect(await failureOf(generate(silent.client))).toMatchObject({ code: 'provider_timeout' });
  });
}
