// Every way that a reply ends.
import { Agent, tool } from '@reins/core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import {
  ANTHROPIC,
  assistant,
  CHAT,
  clientAt,
  endpoint,
  FORMATS,
  failureOf,
  generate,
  LOOKUP,
  RESPONSES,
  replyTo,
  user,
} from './endpoint.mjs';
import { anthropic, chat, responses, sse } from './frames.mjs';

const A = '{"input":"a"}';
const callEndingWith = {
  [CHAT]: (reason) => chat.calls([chat.fragment(chat.call(0, 'c', 'lookup', A))], reason),
  [ANTHROPIC]: (reason) => anthropic.message([anthropic.use(0, 'c', 'lookup', A)], reason),
  [RESPONSES]: (reason) =>
    responses.items([responses.call(1, 'lookup', A)], 'incomplete', { incomplete_details: { reason } }),
};

test.for([
  [CHAT, 'function_call', 'stop'],
  [CHAT, 'STOP', 'stop'],
  [CHAT, 'eos', 'stop'],
  [CHAT, 'refusal', 'content_filter'],
  [CHAT, 'constructor', 'unknown'],
  [ANTHROPIC, 'stop_sequence', 'stop'],
  [ANTHROPIC, 'model_context_window_exceeded', 'length'],
  [ANTHROPIC, 'pause_turn', 'pause'],
  [ANTHROPIC, 'schema_enforcement_failed', 'unknown'],
  [ANTHROPIC, 'constructor', 'unknown'],
  [RESPONSES, 'max_messages', 'length'],
  [RESPONSES, 'reasoning_deadline_exceeded', 'length'],
  [RESPONSES, 'content_filter', 'content_filter'],
  [RESPONSES, 'steered', 'unknown'],
])('%s: %s is %s', async ([format, reason, finish]) => {
  const reply = await replyTo(format, callEndingWith[format](reason));
  expect([reply.finish, reply.detail]).toEqual([finish, finish === 'unknown' ? reason : undefined]);
});

test('a response that was cancelled is not a whole one', async () => {
  const cancelled = responses.items([responses.say('half')], 'completed', { status: 'cancelled' });
  expect(await replyTo(RESPONSES, cancelled)).toMatchObject({ finish: 'unknown', detail: 'cancelled' });
});

test.for(FORMATS)('%s: no call runs from a reply with an unknown ending, and the session goes on', async (format) => {
  const { client } = await endpoint(format, [callEndingWith[format]('moon_phase')]);
  const execute = vi.fn();
  await using agent = new Agent({ llmClient: client, tools: [tool({ ...LOOKUP, execute })] });

  expect(await agent.run('Go.')).toMatchObject({ status: 'failed', error: expect.stringContaining('moon_phase') });
  expect(await agent.run('Again.')).toMatchObject({ status: 'completed' });
  expect(execute).not.toHaveBeenCalled();
});

describe('Anthropic', () => {
  const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'tides' } };
  const found = { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] };

  test('a paused reply goes back whole, and is continued', async () => {
    const { client, requests } = await endpoint(ANTHROPIC, [
      anthropic.message([anthropic.block(0, search)], 'pause_turn'),
      anthropic.message([anthropic.block(0, found), anthropic.say(1, 'High tide is at six.')], 'end_turn'),
    ]);
    await using agent = new Agent({ llmClient: client });

    expect(await agent.run('When?')).toMatchObject({ status: 'completed', output: 'High tide is at six.' });
    expect(requests[1].messages.at(-1)).toEqual({ role: 'assistant', content: [search] });
    await agent.run('Thanks.');
    expect(requests[2].messages.slice(1, 3).map(({ content }) => content[0])).toEqual([search, found]);
  });

  test('a paused call of a server tool is left out once the user has spoken instead', async () => {
    const { client, requests } = await endpoint(ANTHROPIC);
    const paused = assistant(client.origin, 'Searching.', {
      type: 'reasoning',
      text: '',
      providerData: { block: search },
    });
    const [messages, memo] = [[user('When?'), paused], new WeakMap()];
    await generate(client, { messages, memo, reminder: 'Mind.' });
    await generate(client, { messages, memo });
    await generate(client, { messages: [...messages, user('Never mind.')], memo });

    const lastTypes = requests.map(({ messages }) => [messages.length, messages[1].content.at(-1).type]);
    expect(lastTypes).toEqual([
      [2, 'server_tool_use'],
      [2, 'server_tool_use'],
      [3, 'text'],
    ]);
  });

  test('a refusal gives its details, and the refused prompt is not sent again', async () => {
    const stop_details = { type: 'refusal', category: 'cyber', explanation: 'It could enable harm.' };
    const [delta, stop] = anthropic.end('refusal');
    const refused = sse([anthropic.open(), { ...delta, delta: { ...delta.delta, stop_details } }, stop]);
    const { client, raw } = await endpoint(ANTHROPIC, [refused]);
    await using agent = new Agent({ llmClient: client });

    expect(await agent.run('Something forbidden.')).toMatchObject({
      reason: 'content_filtered',
      error: expect.stringContaining('cyber: It could enable harm'),
    });
    expect(await agent.run('What is two and two?')).toMatchObject({ status: 'completed' });
    expect(raw[1]).not.toContain('forbidden');
  });
});

describe('commentary on Responses', () => {
  const said = (phase, text) => ({ ...responses.say(text), phase });
  const phasesIn = ({ input }) => input.filter((item) => item.role === 'assistant').map((item) => item.phase);

  test.for([
    ['in the same reply', (...items) => [responses.items(items)]],
    ['in a reply of its own', (...items) => items.map((item) => responses.items([item]))],
  ])('%s is no part of the answer, and goes back with its phase', async ([, replies]) => {
    const script = replies(said('commentary', 'Counting.'), said('final_answer', '{"n":2}'));
    const { client, requests } = await endpoint(RESPONSES, script);
    await using agent = new Agent({ llmClient: client });
    const onText = vi.fn();

    const result = await agent.run('Count.', { output: z.object({ n: z.number() }), onText });
    expect(result).toMatchObject({ status: 'completed', output: { n: 2 }, modelCalls: script.length });
    expect(onText.mock.calls.join('')).toBe('{"n":2}');
    await agent.run('Thanks.');
    expect(phasesIn(requests.at(-1))).toEqual(['commentary', 'final_answer']);
  });

  test('before a call is text for the person', async () => {
    const { client } = await endpoint(RESPONSES, [
      responses.items([said('commentary', 'Looking.'), responses.call(1, 'lookup', A)]),
    ]);
    const onText = vi.fn();
    const { content, finish } = await generate(client, { onText });
    expect([finish, ...content.map((part) => part.type), ...onText.mock.calls]).toEqual([
      'stop',
      'text',
      'tool_call',
      ['Looking.'],
    ]);
  });
});

/** A client whose endpoint sends whatever `next` gives, for as long as it is read. */
function clientOver(format, next, options) {
  const fetch = vi.fn(async () => {
    const pull = async (stream) => {
      const frames = [await next()].flat();
      stream.enqueue(Buffer.from(frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join('')));
    };
    return new Response(new ReadableStream({ pull }));
  });
  return { fetch, client: clientAt('http://127.0.0.1:1', format, { fetch, ...options }) };
}

describe.for([
  [ANTHROPIC, anthropic.open(), { type: 'ping' }, [...anthropic.say(0, 'done'), ...anthropic.end('end_turn')]],
  [
    RESPONSES,
    { type: 'response.created' },
    { type: 'keepalive' },
    { type: 'response.completed', response: { output: [responses.say('done')] } },
  ],
])('%s, while only pings come,', ([format, opening, ping, ending]) => {
  /** Sends a ping each minute, and the ending after that many minutes. */
  async function think(minutes, options) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => vi.useRealTimers());
    const frames = [opening, ...Array(minutes).fill(ping), ending];
    const next = () => new Promise((resolve) => setTimeout(resolve, 60_000, frames.shift() ?? ping));
    const { client, fetch } = clientOver(format, next, options);
    const outcome = generate(client).catch((error) => error);
    await vi.advanceTimersByTimeAsync((minutes + 5) * 60_000);
    return { outcome: await outcome, attempts: fetch.mock.calls.length };
  }

  test('may think for twenty minutes', async () => {
    expect(await think(20)).toMatchObject({ outcome: { content: [{ text: 'done' }] }, attempts: 1 });
  });

  test.for([
    [62, {}],
    [5, { thinkingTimeoutMs: 120_000 }],
  ])('is stopped before %i minutes with %o, and not asked again', async ([minutes, options]) => {
    expect(await think(minutes, options)).toMatchObject({
      outcome: { code: 'provider_timeout', message: expect.stringContaining('thinkingTimeoutMs') },
      attempts: 1,
    });
  });
});

const MUCH = 'word '.repeat(2 ** 18);

test.for([
  ['text', CHAT, chat.delta({ content: MUCH }), '16 MiB'],
  [
    'thinking',
    ANTHROPIC,
    { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: MUCH } },
    '16 MiB',
  ],
  ['arguments', RESPONSES, { type: 'response.function_call_arguments.delta', delta: MUCH }, '128 MiB'],
])('%s without end fails once, at a stated size', async ([, format, frame, size]) => {
  const { client, fetch } = clientOver(format, () => frame);
  expect(await failureOf(generate(client))).toMatchObject({
    code: 'provider_stream_broken',
    message: expect.stringContaining(size),
  });
  expect(fetch).toHaveBeenCalledOnce();
});
