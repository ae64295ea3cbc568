import { Agent, tool } from '@reins/core';
import { describe, expect, test } from 'vitest';
import {
  ANTHROPIC,
  CHAT,
  clientAt,
  endpoint,
  FORMATS,
  generate,
  LOOKUP,
  RESPONSES,
  refusal,
  replyTo,
} from './endpoint.mjs';
import { anthropic, chat, responses, sse } from './frames.mjs';
import { strictEndpoint } from './strict-endpoint.mjs';

const price = { input: 2, output: 10 };
const withUsage = {
  [CHAT]: (more) =>
    sse([
      { ...chat.delta({ content: 'Hi.' }, 'stop'), usage: { prompt_tokens: 1000, completion_tokens: 100, ...more } },
    ]),
  [ANTHROPIC]: (more) =>
    sse([
      anthropic.open(),
      anthropic.say(0, 'Hi.'),
      { ...anthropic.end('end_turn')[0], usage: { input_tokens: 1000, output_tokens: 100, ...more } },
    ]),
  [RESPONSES]: (more) =>
    responses.items([responses.say('Hi.')], 'completed', {
      usage: { input_tokens: 1000, output_tokens: 100, ...more },
    }),
};

test.for(FORMATS)('%s: a run costs what the endpoint reports, or else what the price says', async (format) => {
  const { client } = await endpoint(format, [{}, { cost: 0.5 }, { cost: 0 }].map(withUsage[format]), { price });
  for (const costUsd of [0.003, 0.5, 0]) {
    await using agent = new Agent({ llmClient: client });
    expect((await agent.run('Go.')).usage.costUsd).toBeCloseTo(costUsd, 9);
  }
});

test.for([
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost: 0.25, is_byok: true }, undefined],
  [{ cost: 0.25, is_byok: false, cost_details: { upstream_inference_cost: 5 } }, 0.25],
  [{ cost: { total_cost: 0.75 } }, 0.75],
  [{ cost_in_usd_ticks: 5e9 }, 0.5],
  [{ cost: -1 }, undefined],
  [{ cost: null }, undefined],
])('the usage %j costs %s', async ([usage, costUsd]) => {
  expect((await replyTo(CHAT, withUsage[CHAT](usage))).usage.costUsd).toBe(costUsd);
});

test("a client for another model does not take this one's price or window", () => {
  const client = clientAt('http://127.0.0.1:1', CHAT, { price, contextWindow: 9000 });
  expect(client.derive({ temperature: 0 })).toMatchObject({ price, contextWindow: 9000 });
  expect(client.derive({ model: 'other' })).toMatchObject({ price: undefined, contextWindow: undefined });
});

test.for([{ input: 2 }, { input: '2', output: 1 }, { ...price, cacheRead: -1 }, { ...price, cache_read: 1 }])(
  'the price %j is refused',
  (price) => expect(() => clientAt('http://127.0.0.1:1', CHAT, { price })).toThrow(/price must be \{ input, output/),
);

describe('a reminder that is not stored', () => {
  test.for([
    [RESPONSES, { model: 'gpt-6.2-sol' }],
    [CHAT, { model: 'gpt-5.6-sol', maxTokensField: 'max_completion_tokens', extraBody: { reasoning_effort: 'none' } }],
    [ANTHROPIC, { model: 'claude-sonnet-5-6', promptCache: 'anthropic' }],
  ])('does not cost the cache on %s', async ([format, options]) => {
    const stage = await strictEndpoint(Array(9).fill({ calls: [{ name: 'lookup', arguments: { input: 'a' } }] }));
    let step = 0;
    await using agent = new Agent({
      llmClient: clientAt(stage.origin, format, options),
      tools: [tool({ ...LOOKUP, execute: () => `found ${++step}` })],
      extensions: [{ name: 'clock', reminder: () => `This is step ${step}.` }],
    });

    expect(await agent.run('Go.')).toMatchObject({ status: 'completed' });
    expect(stage.refusals).toEqual([]);
    expect(stage.requests.slice(1).map(({ cached }) => cached)).toEqual(Array(9).fill(true));
  });

  test('gets a breakpoint only from a model that takes one', async () => {
    const marked = async (model, request, replies) => {
      const { client, raw } = await endpoint(RESPONSES, replies, { model });
      await generate(client, request);
      return raw.map((body) => body.includes('prompt_cache_breakpoint'));
    };
    const reminder = 'Mind.';
    expect(await marked('gpt-5.5', { reminder })).toEqual([false]);
    expect(await marked('gpt-35-turbo', { reminder })).toEqual([false]);
    expect(await marked('gpt-6-sol', {})).toEqual([false]);
    const refused = refusal("Unknown parameter: 'input[0].content[0].prompt_cache_breakpoint'.");
    expect(await marked('gpt-6-sol', { reminder }, [refused])).toEqual([true, false]);
  });
});
