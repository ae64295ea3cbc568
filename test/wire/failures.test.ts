import { inspect } from 'node:util';
import { ConfigError, ModelError } from '@reins/core';
import { describe, expect, test } from 'vitest';
import { ANTHROPIC, API_KEY, CHAT, clientAt, endpoint, FORMATS, failureOf, generate, refusal } from './endpoint.mjs';
import { anthropic, chat, sse, status } from './frames.mjs';

const inStream = (error) => sse([{ type: 'error', error }]);

test.for([
  ['provider_authentication_failed', 1, refusal('Incorrect API key provided', 401)],
  ['provider_authentication_failed', 1, status(400, [{ error: { code: 400, message: 'API key not valid.' } }])],
  ['provider_quota_exhausted', 1, refusal('You exceeded your current quota', 429, { code: 'insufficient_quota' })],
  ['provider_quota_exhausted', 1, refusal('Your credit balance is too low to access the API.')],
  ['provider_rate_limited', 5, refusal('Too many tokens, please wait before trying again.', 429)],
  ['provider_rate_limited', 5, refusal('Request too large on tokens per minute (TPM): Limit 6000', 413)],
  ['provider_model_not_found', 1, status(404, { error: "model 'm' not found" })],
  ['provider_rejected_request', 1, status(422, { detail: [{ msg: 'field required' }] })],
  ['provider_rejected_request', 1, inStream({ type: 'invalid_request_error', message: 'No.' })],
  ['provider_unavailable', 5, inStream({ type: 'overloaded_error', message: 'Overloaded' })],
  ['provider_unavailable', 1, status(501, 'Not Implemented')],
  ...[409, 425, 500, 502, 503, 529].map((code) => ['provider_unavailable', 5, status(code, '<h1>Oh no</h1>')]),
  ...[408, 504].map((code) => ['provider_timeout', 5, status(code, '')]),
  ['provider_unreachable', 5, (response) => response.destroy()],
  ['provider_stream_broken', 5, sse([chat.open()], { drop: true })],
  ['context_window_exceeded', 1, status(413, '<h1>Request Entity Too Large</h1>')],
  ['content_filtered', 1, refusal('The response was filtered', 400, { code: 'content_filter' })],
])('failure %# is %s after %i attempts', async ([code, attempts, reply]) => {
  const { client, requests, origin } = await endpoint(CHAT, Array(9).fill(reply));
  const error = await failureOf(generate(client));
  expect(error).toBeInstanceOf(ModelError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(origin) });
  expect(error.message).not.toContain('<h1>');
  expect(requests).toHaveLength(attempts);
});

test.for([
  [
    "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens.",
    {},
    128000,
  ],
  ['prompt is too long: 210000 tokens > 200000 maximum', {}, 200000],
  ['The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).', {}, 1048576],
  ['the request exceeds the available context size', { type: 'exceed_context_size_error', n_ctx: 8192 }, 8192],
])('reads the window from "%s"', async ([message, more, contextWindow]) => {
  const { client } = await endpoint(CHAT, [refusal(message, 400, more)]);
  expect(await failureOf(generate(client))).toMatchObject({ code: 'context_window_exceeded', contextWindow });
});

test.for(FORMATS)("%s: the cause is the SDK's error, and nothing shows the key", async (format) => {
  const { client } = await endpoint(format, [refusal(`Bad key \u001b[31m${API_KEY}`, 401)]);
  const error = await failureOf(generate(client));
  expect(error.cause.constructor.name).toBe('AuthenticationError');
  expect(error.message).toMatch(/refused the API key \(HTTP 401\): Bad key.*Check that the key/);
  expect(error.message).not.toContain('\u001b');
  expect(inspect([error, client], { depth: 9 })).not.toContain(API_KEY);
});

describe('waits', () => {
  test('double, and each voids the text so far', async () => {
    const overloaded = sse([
      anthropic.open(),
      anthropic.say(0, 'half'),
      { type: 'error', error: { type: 'overloaded_error' } },
    ]);
    const { client } = await endpoint(ANTHROPIC, [overloaded, overloaded], { retryDelayMs: 8 });
    const seen = [];
    await generate(client, {
      onText: (text) => seen.push(text),
      onRetry: ({ delayMs }) => seen.push(Math.floor(Math.log2(delayMs))),
    });
    expect(seen).toEqual(['half', 3, 'half', 4, 'done']);
  });

  test.for([
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after-ms': '1500', 'retry-after': '2' }, 1500],
    [{ 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, 60_000],
    [{ 'retry-after': 'soon' }, 1],
  ])('follow %o, and end with the signal', async ([headers, delayMs]) => {
    const { client } = await endpoint(CHAT, [status(429, {}, headers)]);
    const controller = new AbortController();
    const onRetry = (notice) => queueMicrotask(() => controller.abort(notice));
    expect(await failureOf(generate(client, { signal: controller.signal, onRetry }))).toMatchObject({
      attempt: 1,
      delayMs,
    });
  });
});

describe('deadlines', () => {
  const keepAlive = (opening, filler) => (response) => {
    response.writeHead(200).write(opening);
    const timer = setInterval(() => response.write(filler), 5);
    response.on('close', () => clearInterval(timer));
  };
  const first = `data: ${JSON.stringify(chat.open())}\n\n`;

  test.for([
    ['no answer', () => {}, { firstEventTimeoutMs: 50 }],
    ['only comments', keepAlive('', ': wait\n\n'), { firstEventTimeoutMs: 50 }],
    ['comments after an event', keepAlive(first, ': wait\n\n'), { idleTimeoutMs: 50 }],
    ['pings after an event', keepAlive(first, 'data: {"type":"ping"}\n\n'), { idleTimeoutMs: 50 }],
  ])('end a call that gets %s', async ([, reply, options]) => {
    const { client } = await endpoint(CHAT, [reply], { maxAttempts: 1, ...options });
    expect(await failureOf(generate(client))).toMatchObject({ code: 'provider_timeout' });
  });
});

test.for([
  [{ apiKey: undefined }, 'apiKey'],
  [{ apiKey: 'hush\nhush' }, 'apiKey'],
  [{ baseUrl: 'localhost:11434' }, 'baseUrl'],
  [{ baseUrl: 'https://me:hush@example.test' }, 'baseUrl'],
  [{ model: '' }, 'model'],
  [{ maxTokens: 0.5 }, 'maxTokens'],
  [{ temperature: Number.NaN }, 'temperature'],
  [{ promptCache: true }, 'promptCache'],
  [{ maxTokensField: 'limit' }, 'maxTokensField'],
  [{ extraBody: { messages: [] } }, 'extraBody'],
  [{ env: { HTTP_PROXY: 'socks5://me:hush@127.0.0.1:1' } }, 'HTTP_PROXY'],
])('%o is refused by name', ([options, name]) => {
  const create = () => clientAt('http://127.0.0.1:1', CHAT, options);
  expect(create).toThrow(ConfigError);
  expect(create).toThrow(new RegExp(`^(?!.*hush).*${name}`));
});

test.for(FORMATS)('%s: null is the default, and a misspelt option is named', async (format) => {
  const nulls = { maxTokens: null, temperature: null, headers: null, price: null, maxAttempts: null, client: null };
  const { client, origin } = await endpoint(format, [], nulls);
  expect([client.maxTokens, (await generate(client)).finish]).toEqual([65_536, 'stop']);
  expect(() => clientAt(origin, format, { max_tokens: 99 })).toThrow('Did you mean maxTokens?');
});
