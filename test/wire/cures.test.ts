// Refusals that name their own cure.
import { Agent, inMemorySessionStore, tool } from '@reins/core';
import { openaiCompatible } from '@reins/provider-openai';
import { describe, expect, test, vi } from 'vitest';
import {
  ANTHROPIC,
  CHAT,
  clientAt,
  endpoint,
  failureOf,
  generate,
  LOOKUP,
  RESPONSES,
  refusal,
  user,
} from './endpoint.mjs';
import { anthropic, chat, responses, sse, status } from './frames.mjs';
import { strictEndpoint } from './strict-endpoint.mjs';

describe('a model that takes tools only on Responses', () => {
  const model = 'gpt-5.6-sol';
  const step = { calls: [{ name: 'lookup', arguments: { input: 'a' } }] };
  const tools = [tool({ ...LOOKUP, execute: () => 'found' })];
  const compatible = ({ origin }, options) =>
    openaiCompatible({ apiKey: '', baseUrl: `${origin}/v1`, model, ...options });

  test('is moved there once, with its settings', async () => {
    const stage = await strictEndpoint([step, step]);
    const llmClient = compatible(stage, {
      baseUrl: `${stage.origin}/v1/chat/completions`,
      extraBody: { reasoning_effort: 'high', max_completion_tokens: 900 },
    });
    await using agent = new Agent({ llmClient, tools });
    expect(await agent.run('Go.')).toMatchObject({ status: 'completed', output: 'done' });
    await generate(llmClient.derive({}), { tools: [LOOKUP] });

    expect(stage.refusals).toEqual([expect.stringContaining('/v1/responses')]);
    expect(stage.requests.map(({ thinking }) => thinking)).toEqual([0, 1, 2, 0]);
    expect(stage.requests[0].body).toMatchObject({ reasoning: { effort: 'high' }, max_output_tokens: 900 });
    await generate(llmClient.derive({ model: 'gpt-4.1' }), { tools: [LOOKUP] });
    expect(stage.requests.at(-1).format).toBe(CHAT);
  });

  test('keeps its reasoning in a new process, and shows none of it to Chat Completions', async () => {
    const stage = await strictEndpoint([step]);
    const session = { sessionStore: inMemorySessionStore(), sessionId: 's', tools };
    const sent = [];
    const spy = (url, init) => {
      if (url.endsWith('/completions')) sent.push(init.body);
      return fetch(url, init);
    };
    for (const input of ['Go.', 'More.']) {
      await using agent = new Agent({ ...session, llmClient: compatible(stage, { fetch: spy }) });
      await agent.run(input);
    }
    expect(stage.requests.at(-1)).toMatchObject({ format: RESPONSES, grew: true, thinking: 2 });
    expect(sent.at(-1)).toContain('More.');
    expect(sent.at(-1)).not.toMatch(/encrypted_content|"rs_|"fc_/);
  });

  test('fails with the name of the setting where the format was chosen', async () => {
    const stage = await strictEndpoint();
    const error = await failureOf(generate(clientAt(stage.origin, CHAT, { model }), { tools: [LOOKUP] }));
    expect(error.message).toContain("Set apiFormat to 'openai-responses'");
  });
});

test('too many tools: the error has the count and the cure', async () => {
  const stage = await strictEndpoint();
  const tools = Array.from({ length: 150 }, (_, n) => ({ ...LOOKUP, name: `tool_${n}` }));
  const error = await failureOf(generate(clientAt(stage.origin, CHAT), { tools }));
  expect(error.message).toMatch(/has 150 tools, and this endpoint takes 128.*toolSearch/);
});

test.for([
  'max_tokens=65536 cannot be greater than max_model_len=max_total_tokens=32768. Please request fewer output tokens.',
  'max_completion_tokens=65536 cannot be greater than max_model_len=32768.',
  "This model's maximum context length is 32768 tokens. However, you requested 65546 tokens (10 in the messages, 65536 in the completion).",
])('the cap and the window are learnt from "%s"', async (message) => {
  const { client, requests } = await endpoint(CHAT, [refusal(message)], { contextWindow: 100_000 });
  expect(await generate(client)).toMatchObject({ contextWindow: 32_768 });
  expect([requests[1].max_tokens, client.contextWindow]).toEqual([8192, 32_768]);
});

describe('a wait', () => {
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '12s' }];
  const gemini = [
    { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'You exceeded your current quota.', details } },
  ];
  const inStream = (message) => sse([{ type: 'error', error: { code: 'rate_limit_exceeded', message } }]);

  test.for([
    [12_000, status(429, gemini)],
    [2000, status(429, gemini, { 'retry-after': '2' })],
    [1250, inStream('Please try again in 1.25s.')],
    [40, inStream('Please try again in 40ms.')],
    [60_000, inStream('Please try again in 1m2.5s.')],
    [9000, refusal('Over the token rate limit. Please retry after 9 seconds.', 429)],
    [7000, status(429, { error: { message: 'Slow down.', retryDelay: '7s' } })],
    [12_000, status(429, { error: { message: 'Provider returned error', metadata: { raw: JSON.stringify(gemini) } } })],
  ])('of %i ms is found', async ([delayMs, reply]) => {
    const { client } = await endpoint(CHAT, [reply]);
    const controller = new AbortController();
    const onRetry = (notice) => controller.abort(notice);
    expect(await failureOf(generate(client, { signal: controller.signal, onRetry }))).toMatchObject({ delayMs });
  });
});

const failed = (code) => responses.items([], 'failed', { error: { code, message: 'It failed.' } });
const errorEvent = (error) => sse([anthropic.open(), { type: 'error', error: { message: 'It failed.', ...error } }]);
const detailed = (code, error_code) => refusal('No.', code, { details: { error_code } });

test.for([
  ['content_filtered', 1, RESPONSES, failed('bio_policy')],
  ['content_filtered', 1, RESPONSES, failed('misalignment_policy_violation')],
  ['content_filtered', 1, RESPONSES, refusal('Blocked.', 403, { code: 'misalignment_policy_violation' })],
  ['provider_rejected_request', 1, RESPONSES, failed('data_residency_mismatch')],
  ['provider_rejected_request', 1, RESPONSES, failed('failed_to_download_image')],
  ['provider_unavailable', 3, RESPONSES, failed('server_error')],
  ['provider_timeout', 3, RESPONSES, failed('vector_store_timeout')],
  ['provider_timeout', 3, ANTHROPIC, errorEvent({ type: 'timeout_error' })],
  ['provider_rejected_request', 1, ANTHROPIC, errorEvent({ type: 'memory_path_conflict_error' })],
  ['provider_quota_exhausted', 1, ANTHROPIC, detailed(429, 'enforced_spend_limit_reached')],
  [
    'provider_rate_limited',
    3,
    ANTHROPIC,
    errorEvent({ type: 'api_error', details: { error_code: 'ramp_limit_exceeded' } }),
  ],
  ['provider_unavailable', 3, ANTHROPIC, detailed(503, 'storage_not_ready')],
  ['provider_rejected_request', 1, ANTHROPIC, detailed(403, 'organization_media_urls_disabled')],
  ['provider_rejected_request', 1, ANTHROPIC, detailed(404, 'thread_not_found')],
  ['provider_unavailable', 3, CHAT, status(520, '')],
  ['provider_unavailable', 1, CHAT, status(500, '', { 'x-should-retry': 'false' })],
  ['provider_rate_limited', 1, ANTHROPIC, status(429, '', { 'x-should-retry': 'false' })],
  ['provider_rejected_request', 3, CHAT, status(400, '', { 'x-should-retry': 'true' })],
])('failure %# is %s after %i attempts', async ([code, attempts, format, reply]) => {
  const { client, requests } = await endpoint(format, Array(5).fill(reply), { maxAttempts: 3 });
  expect(await failureOf(generate(client))).toMatchObject({ code });
  expect(requests).toHaveLength(attempts);
});

describe('a server that cuts prompts silently', () => {
  const tokens = (count) => 'the sea '.repeat(count / 2);
  const counting = (prompt_tokens) =>
    sse([{ ...chat.delta({ content: 'Yes.' }, 'stop'), usage: { prompt_tokens, completion_tokens: 2 } }]);

  test.for([
    [4096, 30_000, 4096],
    [16_387, 160_000, 16_384],
    [4096, 4400, undefined],
    [5300, 30_000, undefined],
    [10, 30_000, undefined],
  ])('and counts %i of %i tokens has the window %s', async ([counted, sent, window]) => {
    const { client } = await endpoint(CHAT, [counting(counted)]);
    const onNotice = vi.fn();
    expect((await generate(client, { messages: [user(tokens(sent))], onNotice })).contextWindow).toBe(window);
    expect(onNotice.mock.calls).toEqual(window ? [[expect.stringContaining('OLLAMA_CONTEXT_LENGTH')]] : []);
    expect(client.contextWindow).toBeUndefined();
  });

  test("is known by Ollama's port when it has dropped whole messages", async () => {
    const { origin } = await endpoint(CHAT, [counting(3300)]);
    const client = clientAt('http://127.0.0.1:11434', CHAT, {
      fetch: (_, init) => fetch(`${origin}/v1/chat/completions`, init),
    });
    expect(await generate(client, { messages: [user(tokens(30_000))] })).toMatchObject({ contextWindow: 4096 });
  });

  test('gets a compacted conversation from then on', async () => {
    const reply = (response, body) => counting(Math.min(4096, Math.ceil(JSON.stringify(body).length / 4)))(response);
    const { client, raw } = await endpoint(CHAT, Array(60).fill(reply));
    const initialMessages = Array.from({ length: 60 }, (_, n) => ({
      role: n % 2 ? 'assistant' : 'user',
      content: tokens(500),
    }));
    await using agent = new Agent({ llmClient: client, initialMessages });

    const events = await Array.fromAsync(agent.stream('Well?'));
    expect(events.filter(({ type }) => type === 'notice')).toMatchObject([
      { message: expect.stringContaining('4096 tokens') },
    ]);
    expect(await agent.run('And now?')).toMatchObject({ status: 'completed' });
    expect(raw.at(-1).length / 4).toBeLessThan(4096);
  });
});
