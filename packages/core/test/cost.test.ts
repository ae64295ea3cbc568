import { ConfigError, ModelError, withFallback } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { call, calling, session, setUp, spy } from './support.ts';

const price = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };
const priced = (script, model = 'large') => scriptedClient(script, { model, price });
const dime = { inputTokens: 0, outputTokens: 10_000 };

test('cached tokens have their own prices, and a cost that the endpoint reports wins', async () => {
  const cached = { inputTokens: 1000, outputTokens: 100, cacheReadTokens: 500, cacheWriteTokens: 200 };
  const llmClient = priced([cached, { ...dime, costUsd: 0.5 }].map((usage) => ({ text: 'Hi.', usage })));
  const open = session({ llmClient });
  const { agent, eventsOf } = open([]);
  expect((await agent.run('Go')).usage.costUsd).toBe(0.0022);
  expect((await agent.run('Go')).usage.costUsd).toBe(0.5);
  expect(eventsOf('model_call_completed').map(({ usage }) => usage.costUsd)).toEqual([0.0022, 0.5]);
  const reopened = open([]).agent;
  await reopened.load();
  expect(reopened.usage).toMatchObject({ costUsd: 0.5022, byModel: { large: { costUsd: 0.5022 } } });
});

test('a model with no price makes the total unknown, and leaves the others their costs', async () => {
  const { agent } = setUp([], { llmClient: priced([{ text: 'Hi.', usage: dime }]) });
  await agent.run('Go');
  agent.setLlmClient(scriptedClient(['Hi.'], { model: 'local' }));
  await agent.run('Go');
  expect(agent.usage).toMatchObject({ costUsd: null, byModel: { large: { costUsd: 0.1 }, local: { costUsd: null } } });
});

test('a request that was cut short costs its estimate', async () => {
  const broken = ({ onText }) => {
    onText('x'.repeat(4000));
    return new ModelError('provider_stream_broken', 'It broke.');
  };
  const { agent, eventsOf } = setUp([], { llmClient: priced([broken]) });
  const { usage } = await agent.run('Go');
  expect(usage.complete).toBe(false);
  expect(usage.costUsd).toBeCloseTo(0.01 + (eventsOf('model_call_started')[0].estimatedTokens * 2) / 1e6, 10);
  expect(agent.usage.costUsd).toBe(usage.costUsd);
});

test("a cost limit counts sub-agents, ends the run, and holds in the session's next process", async () => {
  const llmClient = priced(({ tools }) => ({
    ...(tools.length ? calling(call('helper')) : { text: 'Hi.' }),
    usage: dime,
  }));
  const execute = async (_, { spawn, callId }) =>
    (await spawn({ name: 'h', input: 'Help', tools: [] })).status + callId;
  const open = session({ llmClient, tools: [spy('helper', { execute })], limits: { maxSessionCostUsd: 1 } });
  const stopped = { status: 'interrupted', reason: 'cost_budget_exceeded' };
  expect(await open([]).agent.run('Go')).toMatchObject({ ...stopped, modelCalls: 10, usage: { costUsd: 1 } });
  expect(await open([]).agent.run('Go')).toMatchObject({ ...stopped, modelCalls: 0 });
});

test('a cost limit stops a session whose cost is unknown', async () => {
  const { agent } = setUp([], { llmClient: priced([{ text: 'Hi.', usage: null }]), limits: { maxSessionCostUsd: 1 } });
  expect((await agent.run('Go')).usage.costUsd).toBeNull();
  expect(await agent.run('Go')).toMatchObject({
    reason: 'cost_budget_exceeded',
    error: expect.stringContaining('unknown'),
  });
});

test('a cost limit needs a price for every model that may answer', () => {
  const limits = { maxSessionCostUsd: 1 };
  const unpriced = scriptedClient([]);
  expect(() => setUp([], { limits })).toThrow(ConfigError);
  expect(() => setUp([], { limits, llmClient: withFallback([priced([]), unpriced]) })).toThrow('needs a price');
  expect(() => setUp([], { limits, llmClient: priced([]) }).agent.setLlmClient(unpriced)).toThrow('needs a price');
  expect(() => setUp([], { llmClient: scriptedClient([], { price: { input: 1 } }) })).toThrow('input and output');
});

test('restoring a summary brings its cost along, once', async () => {
  const source = setUp([], { llmClient: priced(() => ({ text: 'Hi.', usage: dime })) }).agent;
  await source.run('Go');
  const saved = await source.summarize();
  const { agent } = setUp([]);
  await agent.restore(saved);
  await agent.restore(saved);
  expect(agent.usage.costUsd).toBe(0.2);
});

test('a usage that was saved without costs is unknown, not free', async () => {
  const counts = { ...dime, reasoningTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const { agent } = setUp([], { llmClient: priced([]) });
  await agent.restore({ summary: 'Earlier.', usage: { ...counts, byModel: { large: counts }, complete: true } });
  expect(agent.usage).toMatchObject({ costUsd: null, byModel: { large: { costUsd: null } } });
});
