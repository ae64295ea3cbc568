import { ConfigError, ModelError, withFallback } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { call, calling, rejectOnAbort, setUp, spy } from './support.ts';

const down = (code = 'provider_unavailable') => new ModelError(code, 'It is down.');

function pair(firstScript, secondScript) {
  const clock = { now: 0 };
  const first = scriptedClient(firstScript, { model: 'first', price: { input: 0, output: 100 } });
  const second = scriptedClient(secondScript, { model: 'second', price: { input: 0, output: 1 } });
  const llmClient = withFallback([first, second], { restMs: 1000, now: () => clock.now });
  const ask = async () => (await setUp([], { llmClient }).agent.run('Go')).output;
  return { clock, first, second, llmClient, ask };
}

test.each([
  'provider_unavailable',
  'provider_unreachable',
  'provider_timeout',
  'provider_stream_broken',
  'provider_rate_limited',
  'provider_quota_exhausted',
  'provider_model_not_found',
])('the next model answers after %s', async (code) => {
  expect(await pair([down(code)], ['Second.']).ask()).toBe('Second.');
});

test.each(['provider_rejected_request', 'provider_authentication_failed', 'content_filtered'])(
  'no other model is asked after %s',
  async (code) => {
    const { llmClient, second } = pair([down(code)], []);
    expect((await setUp([], { llmClient }).agent.run('Go')).reason).toBe(code);
    expect([second.requests, llmClient.model]).toEqual([[], 'first']);
  },
);

test('a cancel asks no other model, and rests none', async () => {
  const cancelling = ({ signal }) => {
    const aborted = rejectOnAbort(signal);
    void agent.cancel();
    return aborted.catch(() => Promise.reject(down()));
  };
  const { llmClient, second } = pair([cancelling], []);
  const { agent } = setUp([], { llmClient });
  expect((await agent.run('Go')).status).toBe('cancelled');
  expect([second.requests, llmClient.model]).toEqual([[], 'first']);
});

test('each model gets its own reasoning only, and usage and events name the one that answered', async () => {
  const usage = { inputTokens: 1, outputTokens: 10_000 };
  const step = (thinking) => ({ ...calling(call('read', { thinking })), thinking, usage });
  const breaking = ({ onText }) => {
    onText('Half');
    return down();
  };
  const recovering = () => {
    clock.now += 1000;
    return step('Second thinks again.');
  };
  const { clock, first, second, llmClient } = pair(
    [step('First thinks.'), breaking, { text: 'Done.', usage }],
    [step('Second thinks.'), recovering],
  );
  const { agent, eventsOf } = setUp([], { llmClient, tools: [spy('read')] });
  let shown = '';
  const result = await agent.run('Go', { onText: (text) => (shown += text), onTextReset: () => (shown = '') });

  const thoughts = ({ requests }) =>
    requests
      .at(-1)
      .messages.flatMap(({ content }) => content.flatMap(({ type, text }) => (type === 'reasoning' ? text : [])));
  expect([thoughts(first), thoughts(second)]).toEqual([['First thinks.'], ['Second thinks.']]);
  expect([result.output, shown]).toEqual(['Done.', 'Done.']);
  expect(eventsOf('model_call_started').map(({ model }) => model)).toEqual(['first', 'first', 'second', 'first']);
  expect(eventsOf('model_call_completed').map(({ model }) => model)).toEqual(['first', 'second', 'second', 'first']);
  expect(result.usage.byModel).toMatchObject({ first: { costUsd: 2.0001 }, second: { costUsd: 0.02 } });
});

test('of 500 sessions, none waits for a resting model, and one finds out that it is back', async () => {
  const { clock, first, ask } = pair([down(), 'First.', 'First.'], () => 'Second.');
  const askAll = () => Promise.all(Array.from({ length: 500 }, ask));
  await ask();
  expect(await askAll()).not.toContain('First.');
  clock.now += 1000;
  const trial = Promise.withResolvers();
  const { generate } = first;
  first.generate = (request) => trial.promise.then(() => generate(request));
  const trying = ask();
  expect(await askAll()).not.toContain('First.');
  trial.resolve();
  expect([await trying, await ask()]).toEqual(['First.', 'First.']);
});

test('a session gives up its retries when another has found the model to be down', async () => {
  const found = Promise.withResolvers();
  const retrying = async ({ onRetry, signal }) => {
    await found.promise;
    const aborted = rejectOnAbort(signal);
    onRetry({ attempt: 1, delayMs: 60_000, code: 'provider_unavailable', message: 'It is down.' });
    return aborted;
  };
  const { ask } = pair([retrying, down()], () => 'Second.');
  const waiting = ask();
  await ask();
  found.resolve();
  expect(await waiting).toBe('Second.');
});

test('when every model fails the error names each, and resting ones are still asked', async () => {
  const { llmClient, ask } = pair([down(), 'First.'], [down('provider_rate_limited')]);
  const result = await setUp([], { llmClient }).agent.run('Go');
  expect(result).toMatchObject({ reason: 'provider_rate_limited', error: expect.stringMatching(/first: .* second: /) });
  expect(await ask()).toBe('First.');
});

test("a sub-agent's model replaces the first, and keeps the fallback", async () => {
  const { llmClient } = pair([down()], ['Second.']);
  const derived = llmClient.derive({ model: 'small' });
  expect(derived.model).toBe('small');
  const { usage } = await setUp([], { llmClient: derived }).agent.run('Go');
  expect([Object.keys(usage.byModel), llmClient.model]).toEqual([['second'], 'first']);
});

test.each([[[]], [[{}]], [scriptedClient([])]])('a list that holds no clients is refused: %#', (clients) => {
  expect(() => withFallback(clients)).toThrow(ConfigError);
});
