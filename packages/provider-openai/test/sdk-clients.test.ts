import { ConfigError } from '@reins/core';
import { openaiChat, openaiCompatible } from '@reins/provider-openai';
import { AzureOpenAI, OpenAI } from 'openai';
import { describe, expect, test } from 'vitest';
import { API_KEY, CHAT, failureOf, generate, LOOKUP, RESPONSES, refusal } from '../../../test/wire/endpoint.mjs';
import { cloudEndpoint, sdkSuite } from '../../../test/wire/sdk-suite.mjs';
import { strictEndpoint } from '../../../test/wire/strict-endpoint.mjs';

const openai = (origin, apiKey) => new OpenAI({ baseURL: `${origin}/v1`, apiKey });
const entra = (origin, azureADTokenProvider) =>
  new AzureOpenAI({ baseURL: `${origin}/openai`, apiVersion: '2025-04-01', apiKey: '', azureADTokenProvider });
const azure = (origin, token) => entra(origin, async () => token);

describe.for([
  ['OpenAI', CHAT, openai, '/v1/chat/completions'],
  ['OpenAI', RESPONSES, openai, '/v1/responses'],
  ['AzureOpenAI', CHAT, azure, '/openai/deployments/m/chat/completions?api-version=2025-04-01'],
  ['AzureOpenAI', RESPONSES, azure, '/openai/responses?api-version=2025-04-01'],
])('%s on %s', ([, format, sdk, url]) => {
  sdkSuite({ format, sdk, expected: { url, headers: { authorization: `Bearer ${API_KEY}` } } });
});

test('each attempt asks for a fresh Entra token', async () => {
  let tokens = 0;
  const sdk = (origin) => entra(origin, async () => `token-${++tokens}`);
  const { client, received } = await cloudEndpoint({ format: CHAT, sdk }, [refusal('Busy.', 503)]);
  await generate(client);
  expect(received.map(({ headers }) => headers.authorization)).toEqual(['Bearer token-1', 'Bearer token-2']);
});

test('a token provider that fails is an authentication failure that gives its reason', async () => {
  const sdk = (origin) => entra(origin, () => Promise.reject(new Error('Sign in first')));
  const { client, received } = await cloudEndpoint({ format: CHAT, sdk }, []);
  expect(await failureOf(generate(client))).toMatchObject({
    code: 'provider_authentication_failed',
    message: expect.stringMatching(/Sign in first.*SDK client's credentials/),
  });
  expect(received).toEqual([]);
});

test("the SDK's own timeout is a timeout", async () => {
  const sdk = (origin, apiKey) => openai(origin, apiKey).withOptions({ timeout: 30 });
  const { client } = await cloudEndpoint({ format: CHAT, sdk }, [() => {}], { maxAttempts: 1 });
  expect(await failureOf(generate(client))).toMatchObject({ code: 'provider_timeout' });
});

test('the move to Responses goes through the SDK too', async () => {
  const stage = await strictEndpoint();
  await generate(openaiCompatible({ client: openai(stage.origin, API_KEY), model: 'gpt-6.2-sol' }), {
    tools: [LOOKUP],
  });
  expect(stage.requests).toMatchObject([{ format: RESPONSES }]);
});

test.for([
  [{ apiKey: 'hush' }, /apiKey must be left out when client is given/],
  [{ baseUrl: 'http://127.0.0.1:1' }, /baseUrl must be left out/],
  [{ client: {} }, /client must be an instance/],
  [{ client: { baseURL: 'http://127.0.0.1:1', messages: {} } }, /OpenAI or AzureOpenAI/],
])('%o beside a client is refused', ([options, message]) => {
  const create = () => openaiChat({ client: openai('http://127.0.0.1:1', API_KEY), model: 'm', ...options });
  expect(create).toThrow(ConfigError);
  expect(create).toThrow(message);
});
