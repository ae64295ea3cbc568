// Every client here has fixed credentials, so that none of them looks for real ones.
import { createInterface } from 'node:readline';
import { crc32 } from 'node:zlib';
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk';
import { Anthropic } from '@anthropic-ai/sdk';
import { AnthropicVertex } from '@anthropic-ai/vertex-sdk';
import { anthropicMessages } from '@reins/provider-anthropic';
import { describe, expect, test } from 'vitest';
import { ANTHROPIC, API_KEY, failureOf, generate } from '../../../test/wire/endpoint.mjs';
import { anthropic, sse, status } from '../../../test/wire/frames.mjs';
import { cloudEndpoint, sdkSuite } from '../../../test/wire/sdk-suite.mjs';

function uint(size, value) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

const withChecksum = (...pieces) => Buffer.concat([...pieces, uint(4, crc32(Buffer.concat(pieces)))]);

/** One message of AWS's binary event stream. */
function awsFrame(headers, payload) {
  const STRING = 7;
  const head = Buffer.concat(
    Object.entries(headers).flatMap(([name, value]) => [
      ...[uint(1, name.length), Buffer.from(name)],
      ...[uint(1, STRING), uint(2, value.length), Buffer.from(value)],
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  return withChecksum(withChecksum(uint(4, 16 + head.length + body.length), uint(4, head.length)), head, body);
}

function asEventStream(reply, response) {
  response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' }).flushHeaders();
  createInterface({ input: reply })
    .on('error', () => response.destroy())
    .on('close', () => response.end())
    .on('line', (line) => {
      if (!line.startsWith('data:')) return;
      const data = line.slice('data:'.length);
      const { exception, message } = JSON.parse(data);
      response.write(
        exception
          ? awsFrame({ ':message-type': 'exception', ':exception-type': exception }, { message })
          : awsFrame(
              { ':message-type': 'event', ':event-type': 'chunk' },
              { bytes: Buffer.from(data).toString('base64') },
            ),
      );
    });
}

const bedrock = {
  format: ANTHROPIC,
  sdk: (baseURL, awsSecretKey) =>
    new AnthropicBedrock({ baseURL, apiKey: null, awsRegion: 'eu-west-1', awsAccessKey: 'AKIDTEST', awsSecretKey }),
  relay: asEventStream,
  expected: {
    url: '/model/m/invoke-with-response-stream',
    headers: { authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=AKIDTEST\/\d+\/eu-west-1\/bedrock/) },
  },
};

describe('Anthropic', () => {
  sdkSuite({
    format: ANTHROPIC,
    sdk: (baseURL, apiKey) => new Anthropic({ baseURL, apiKey, authToken: null }),
    expected: { url: '/v1/messages', headers: { authorization: `Bearer ${API_KEY}` } },
  });
});

describe('AnthropicBedrock', () => {
  sdkSuite(bedrock);

  test('an older API version can be asked for, as older models need', async () => {
    const { client, requests } = await cloudEndpoint(bedrock, [], { headers: { 'anthropic-version': '2023-06-01' } });
    await generate(client);
    expect(requests[0].anthropic_version).toBe('2023-06-01');
  });

  test.for([
    ['provider_rate_limited', 2, sse([anthropic.open(), { exception: 'throttlingException', message: 'Slow down.' }])],
    ['provider_unavailable', 2, sse([anthropic.open(), { exception: 'modelStreamErrorException', message: 'Lost.' }])],
    ['provider_rejected_request', 1, sse([{ exception: 'validationException', message: 'Malformed.' }])],
    ['context_window_exceeded', 1, status(400, { message: 'Input is too long for requested model.' })],
    ['provider_model_not_found', 1, status(400, { message: 'The provided model identifier is invalid.' })],
  ])("AWS's own error %# is %s", async ([code, attempts, reply]) => {
    const { client, received } = await cloudEndpoint(bedrock, [reply, reply], { maxAttempts: 2 });
    expect(await failureOf(generate(client))).toMatchObject({ code });
    expect(received).toHaveLength(attempts);
  });
});

describe('AnthropicVertex', () => {
  const authClient = (token) => ({ getRequestHeaders: async () => new Headers({ authorization: `Bearer ${token}` }) });
  sdkSuite({
    format: ANTHROPIC,
    sdk: (origin, accessToken) =>
      new AnthropicVertex({
        baseURL: `${origin}/v1`,
        region: 'global',
        projectId: 'shop',
        accessToken,
        authClient: authClient(accessToken),
      }),
    expected: {
      url: '/v1/projects/shop/locations/global/publishers/anthropic/models/m:streamRawPredict',
      headers: { authorization: `Bearer ${API_KEY}` },
    },
  });
});

test("another vendor's SDK is refused", () => {
  const client = { baseURL: 'http://127.0.0.1:1', chat: {} };
  expect(() => anthropicMessages({ client, model: 'm' })).toThrow(/must be an Anthropic, AnthropicBedrock/);
});
