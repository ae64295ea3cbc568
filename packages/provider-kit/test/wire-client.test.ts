import { createWireClient, EndpointFault, joinText } from '@reins/provider-kit';
import { expect, test, vi } from 'vitest';
import { assistant, call, failureOf, generate, LOOKUP, result, user } from '../../../test/wire/endpoint.mjs';

/** The least that a protocol can be, on an endpoint that answers each request with the next event. */
function setUp(events = []) {
  const protocol = {
    provider: 'tiny',
    format: 'tiny',
    path: (base, model) => `${base}/${model}`,
    authenticate: (key) => ({ key }),
    historyField: 'lines',
    fields: vi.fn(({ system }) => ({ system })),
    userItems: vi.fn((messages) => messages.map(({ content }) => ({ said: joinText(content) }))),
    assistantItems: vi.fn(({ content }, { wireId }) => content.map(({ id }) => ({ called: wireId(id) }))),
    reader: () => ({
      read({ trouble }) {
        if (trouble) throw new EndpointFault(trouble);
        return true;
      },
      reply: () => ({ content: [], finish: 'stop' }),
    }),
  };
  const fetch = vi.fn(async () => new Response(`data: ${JSON.stringify(events.shift() ?? {})}\n\n`));
  const client = createWireClient(protocol, {
    apiKey: 'k',
    baseUrl: 'https://tiny.test',
    model: 'm',
    fetch,
    retryDelayMs: 0,
  });
  return { protocol, fetch, client };
}

test('translates each message once in a turn', async () => {
  const { protocol, fetch, client } = setUp();
  const request = { system: 'Hi.', tools: [LOOKUP], messages: [user('Go.')], memo: new WeakMap() };
  for (const id of ['a', 'b']) {
    await generate(client, request);
    request.messages.push(assistant('x', call(id)), result(id, 'found'));
  }
  await generate(client, request);

  expect(JSON.parse(fetch.mock.lastCall[1].body)).toEqual({
    system: 'Hi.',
    lines: [{ said: 'Go.' }, { called: 'a' }, { said: 'found' }, { called: 'b' }, { said: 'found' }],
  });
  const counts = [protocol.fields, protocol.userItems, protocol.assistantItems].map((spy) => spy.mock.calls.length);
  expect(counts).toEqual([1, 3, 2]);
});

test("never gives one agent another's prompt", async () => {
  const { fetch, client } = setUp();
  const prompts = ['One.', 'Two.', 'One.'];
  await Promise.all(prompts.map((system) => generate(client, { system })));
  expect(fetch.mock.calls.map(([, { body }]) => JSON.parse(body).system)).toEqual(prompts);
});

test('sorts the faults that a reader throws', async () => {
  const { fetch, client } = setUp([{ trouble: { code: 503 } }, { trouble: { code: 401 } }]);
  expect(await failureOf(generate(client))).toMatchObject({ code: 'provider_authentication_failed' });
  expect(fetch).toHaveBeenCalledTimes(2);
});
