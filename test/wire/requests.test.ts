import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  ANTHROPIC,
  API_KEY,
  assistant,
  CHAT,
  call,
  clientAt,
  endpoint,
  FORMATS,
  generate,
  image,
  LOOKUP,
  RESPONSES,
  result,
  user,
} from './endpoint.mjs';

async function bodyOf(format, request, options = {}) {
  const { client, requests } = await endpoint(format, [], options);
  await generate(client, typeof request === 'function' ? request(client.origin) : request);
  return requests[0];
}
const markersIn = (body) => JSON.stringify(body).split('"cache_control"').length - 1;
const round = (origin, id, providerId) => [assistant(origin, call(id, providerId)), result(id, 'found')];

describe.for(FORMATS)('%s', (format) => {
  test('streams, and sends no setting that was not made', async () => {
    const body = await bodyOf(format, {});
    expect(body.stream).toBe(true);
    for (const field of ['temperature', 'tools', 'system', 'instructions']) expect(body).not.toHaveProperty(field);
    expect(markersIn(body)).toBe(0);
  });

  test('merges extraBody as it is, and adds its tools to ours', async () => {
    const extraBody = { top_k: 3, model: 'other', nested: { a: null }, tools: [{ type: 'web_search' }] };
    const body = await bodyOf(format, { tools: [LOOKUP] }, { extraBody });
    expect(body).toMatchObject({ ...extraBody, tools: [{}, { type: 'web_search' }] });
  });

  test('logs bodies at debug level only, with extraBody masked', async () => {
    const lines = [];
    const logger = Object.fromEntries(
      ['debug', 'info', 'warn', 'error'].map((level) => [level, (...line) => lines.push([level, ...line])]),
    );
    await bodyOf(format, { messages: [user(`Is ${API_KEY} mine?`)] }, { logger, extraBody: { tenant: 'hush' } });
    expect(lines).toMatchObject([['debug', expect.any(String), { body: { model: 'm', tenant: '[masked]' } }]]);
    expect(JSON.stringify(lines)).not.toContain(API_KEY);
  });

  test('drops blank text, blank messages and reasoning that nothing follows', async () => {
    const thought = {
      type: 'reasoning',
      text: 'orphan',
      providerData: { field: 'reasoning', signature: 'orphan', encrypted_content: 'orphan' },
    };
    const body = await bodyOf(format, (origin) => ({
      messages: [
        user('Go.', ' '),
        assistant(origin, thought, '\n'),
        user(''),
        user('On.'),
        assistant(origin, call('a'), thought),
        result('a', ''),
      ],
    }));
    expect(JSON.stringify(body)).not.toContain('orphan');
    expect(JSON.stringify(body)).toContain('(no output)');
  });

  test('sends the images of users and of tools', async () => {
    const messages = [
      user('Look.', image('b25l')),
      assistant('x', call('a'), call('b')),
      result('a', image('dHdv')),
      result('b', 'text'),
    ];
    expect(JSON.stringify(await bodyOf(format, { messages }))).toMatch(/image\/png.*b25l.*image\/png.*dHdv/);
  });

  test('gives each schema a plain object at its root, and each array its items', async () => {
    const branch = (kind, more) => ({
      type: 'object',
      properties: { kind: { const: kind }, ...more },
      required: ['kind', ...Object.keys(more)],
    });
    const parameters = {
      $schema: 'x',
      $defs: { b: branch('b', {}) },
      oneOf: [branch('a', { list: { type: 'array' } }), { $ref: '#/$defs/b' }],
    };
    const [tool] = (await bodyOf(format, { tools: [{ ...LOOKUP, parameters }] })).tools;
    expect(tool.input_schema ?? tool.parameters ?? tool.function.parameters).toEqual({
      type: 'object',
      $defs: parameters.$defs,
      properties: { kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, list: { type: 'array', items: {} } },
      required: ['kind'],
    });
  });

  test('keeps the prefix byte for byte as history grows, in a new client too', async () => {
    const { client, raw, origin } = await endpoint(format);
    const ids = ['f:0', 'f:0', undefined, 'x|y', 'z'.repeat(90), 'ours_1'];
    const messages = [user('Go.')];
    for (const [n, id] of ids.entries()) {
      messages.push(...round(n % 3 === 1 ? 'elsewhere' : client.origin, `ours_${n}`, id));
      await generate(clientAt(origin, format), { messages, tools: [LOOKUP] });
    }
    for (let n = 1; n < raw.length; n++) expect(raw[n].startsWith(raw[n - 1].slice(0, -2))).toBe(true);
  });

  test('sends the same bytes with a memo as without, however history is edited', async () => {
    const { client, raw } = await endpoint(format, [], { promptCache: 'anthropic' });
    const plain = await endpoint(format);
    const edit = fc.record({
      kind: fc.nat(5),
      at: fc.nat(8),
      id: fc.constantFrom('p', 'q:1', undefined),
      reminder: fc.constantFrom('Mind.', undefined),
    });
    const property = fc.asyncProperty(
      fc.boolean(),
      fc.array(edit, { minLength: 4, maxLength: 8 }),
      async (marked, edits) => {
        const [target, sent] = marked ? [client, raw] : [plain.client, plain.raw];
        const memo = new WeakMap();
        const rounds = [];
        const opening = user('Go.');
        for (const [n, { kind, at, id, reminder }] of edits.entries()) {
          const fresh = round(target.origin, `ours_${n}`, id);
          if (kind < 3) rounds.push([fresh, [user('More.')], [assistant('x', at % 2 ? 'Said.' : ' ')]][kind]);
          else if (kind === 3) rounds.splice(at % (rounds.length + 1), 1, fresh);
          else if (kind === 4) rounds.splice(at % (rounds.length + 1), 1);
          const messages = [opening, ...rounds.flat()];
          await generate(target, { messages, reminder, memo });
          await generate(target, { messages, reminder });
          expect(sent.at(-2)).toBe(sent.at(-1));
        }
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});

test('a repeated id goes back unchanged only where that is accepted', async () => {
  const request = (origin) => ({
    messages: [user('Go.'), ...round(origin, 'ours_1', 'f-0'), ...round(origin, 'ours_2', 'f-0')],
  });
  const idsIn = async (format) => JSON.stringify(await bodyOf(format, request)).match(/f-0|ours_\d/g);
  expect(await idsIn(CHAT)).toEqual(['f-0', 'f-0', 'f-0', 'f-0']);
  expect(await idsIn(ANTHROPIC)).toEqual(['f-0', 'f-0', 'ours_2', 'ours_2']);
  expect(await idsIn(RESPONSES)).toEqual(['f-0', 'f-0', 'ours_2', 'ours_2']);
});

test('Anthropic gets results, steering and the reminder in one message, and no temperature', async () => {
  const messages = [
    user('Go.'),
    assistant('x', call('a'), call('b')),
    result('a', '1'),
    result('b', '2'),
    user('Steer.'),
  ];
  const body = await bodyOf(ANTHROPIC, { messages, reminder: 'Mind.' }, { temperature: 0.5 });
  expect(body.messages[2].content.map((block) => block.tool_use_id ?? block.text)).toEqual([
    'a',
    'b',
    'Steer.',
    'Mind.',
  ]);
  expect(body).not.toHaveProperty('temperature');
});

test('Responses stores nothing, and sends an item id only after its reasoning', async () => {
  const reasoning = (providerData) => ({ type: 'reasoning', text: '', providerData });
  const withId = (id) => ({ ...call(id), providerData: { id: `fc_${id}` } });
  const body = await bodyOf(RESPONSES, (origin) => ({
    messages: [
      user('Go.'),
      assistant(origin, reasoning({ id: 'rs_a', summary: [], encrypted_content: 'x' }), withId('a')),
      result('a', '1'),
      assistant(origin, reasoning(undefined), withId('b')),
      result('b', '2'),
    ],
  }));
  expect(body.store).toBe(false);
  expect(body.input.flatMap((item) => item.id ?? [])).toEqual(['rs_a', 'fc_a']);
});

describe('prompt cache', () => {
  const request = {
    system: 'Be brief.',
    tools: [LOOKUP, { ...LOOKUP, name: 'other' }],
    messages: [user('Go.', ' ')],
    reminder: 'Mind.',
  };
  const promptCache = 'anthropic';

  test('marks the system prompt, the last tool and the end of stored history', async () => {
    const cache_control = { type: 'ephemeral', ttl: '1h' };
    const options = { promptCache, promptCacheTtl: '1h' };
    const marked = (text) => ({ type: 'text', text, cache_control });
    const [anthropic, chat] = [await bodyOf(ANTHROPIC, request, options), await bodyOf(CHAT, request, options)];
    expect(anthropic.system).toEqual([marked('Be brief.')]);
    expect(anthropic.messages[0].content).toEqual([marked('Go.'), { type: 'text', text: 'Mind.' }]);
    expect(chat.messages.map((message) => message.content)).toEqual([[marked('Be brief.')], [marked('Go.')], 'Mind.']);
    for (const body of [anthropic, chat])
      expect(body.tools.map((tool) => tool.cache_control)).toEqual([undefined, cache_control]);
  });

  test.for([
    [RESPONSES, {}, 0],
    [ANTHROPIC, { maxCacheMarkers: 1 }, 1],
    [ANTHROPIC, { extraBody: { cache_control: { type: 'ephemeral' } } }, 3],
  ])('on %s with %o there are %i markers', async ([format, options, count]) => {
    expect(markersIn(await bodyOf(format, request, { promptCache, ...options }))).toBe(count);
  });
});
