import { describe, expect, test } from 'vitest';
import { CHAT, callsIn, failureOf, RESPONSES, replyTo } from '../../../test/wire/endpoint.mjs';
import { chat as c, responses as r, sse, status } from '../../../test/wire/frames.mjs';

const A = '{"input":"a"}';
const B = '{"input":"b"}';

describe('Chat Completions', () => {
  const none = undefined;
  test.for([
    [
      'have neither index nor id after the first',
      [c.call(none, 'c1', 'f', '{"inp'), c.more(none, 'ut":"a"}'), c.call(none, 'c2', 'f', B)],
    ],
    ['share an index, and continue', [c.call(0, 'c1', 'f', A), c.call(0, 'c2', 'f', '{"inp'), c.more(0, 'ut":"b"}')]],
    ['share an id', [c.call(0, 'f:0', 'f', A), c.call(1, 'f:0', 'f', B)]],
    ['share an index and have no id', [c.call(0, '', 'f', A), c.call(0, '', 'f', B)]],
    [
      'repeat the id and name each time',
      [c.call(0, 'c1', 'f', '{"input":'), c.call(0, 'c1', 'f', '"a"}'), c.call(1, 'c2', 'f', B)],
    ],
    [
      'have a new id each time',
      [c.call(0, 'x', 'f', '{"input":'), c.call(0, 'y', null, '"a"}'), c.call(1, 'z', 'f', B)],
    ],
    [
      'interleave by id alone',
      [c.call(none, 'c1', 'f', ''), c.call(none, 'c2', 'f', ''), c.call(none, 'c1', '', A), c.call(none, 'c2', '', B)],
    ],
    ['give the name last', [c.call(0, 'c1', null, A), c.call(0, null, 'f', null), c.call(1, 'c2', 'f', B)]],
    ['open with {}', [c.call(0, 'c1', 'f', '{}'), c.more(0, A), c.call(1, 'c2', 'f', B)]],
    ['are repeated whole', [c.call(0, 'c1', 'f', A), c.call(0, 'c1', 'f', A), c.call(1, 'c2', 'f', B)]],
    ['hold objects, and count from 3', [c.call(3, 7, 'f', { input: 'a' }), c.call(4, 8, 'f', { input: 'b' })]],
  ])('joins call fragments that %s', async ([, fragments]) => {
    expect(callsIn(await replyTo(CHAT, c.calls(fragments.map((one) => c.fragment(one)))))).toEqual([
      `f ${A}`,
      `f ${B}`,
    ]);
  });

  test('keeps a signature that comes in a delta of its own', async () => {
    const extra_content = { google: { thought_signature: 'c2ln' } };
    const reply = await replyTo(CHAT, c.calls([c.fragment(c.call(0, 'c1', 'f', A)), c.fragment({ extra_content })]));
    expect(reply.content).toEqual([
      { type: 'tool_call', providerId: 'c1', name: 'f', arguments: A, providerData: { extra_content } },
    ]);
  });

  test('joins the fragments of reasoning details', async () => {
    const detail = (more) =>
      c.delta({ reasoning: more.text, reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
    const { content } = await replyTo(
      CHAT,
      c.calls([detail({ text: 'a' }), detail({ text: 'b' }), detail({ signature: 's' })]),
    );
    const reasoning_details = [{ type: 'reasoning.text', index: 0, text: 'ab', signature: 's' }];
    expect(content).toEqual([
      { type: 'reasoning', text: 'ab', providerData: { field: 'reasoning', reasoning_details } },
    ]);
  });

  test('takes the last usage, also from a choice that has no delta', async () => {
    const usage = (completion_tokens) => ({
      prompt_tokens: 9,
      completion_tokens,
      prompt_tokens_details: { cached_tokens: 4 },
    });
    const frames = [
      { ...c.delta({ content: 'a' }), usage: usage(1) },
      c.raw({ choices: [{ finish_reason: 'stop', usage: usage(2) }] }),
    ];
    expect((await replyTo(CHAT, sse(frames))).usage).toMatchObject({
      inputTokens: 9,
      outputTokens: 2,
      cacheReadTokens: 4,
    });
  });

  const hello = c.delta({ content: 'hello' });
  test.for([
    ['a finish reason and no [DONE]', sse([hello, c.delta({}, 'stop')])],
    ['[DONE] and no finish reason', sse([hello, c.DONE])],
    ['a dropped socket after the finish reason', sse([hello, c.delta({}, 'stop')], { drop: true })],
    ['a socket left open after [DONE]', sse([hello, c.end('stop')], { hang: true })],
    ['no blank line at its end', status(200, `\uFEFFdata:${JSON.stringify(c.delta({ content: 'hello' }, 'stop'))}`)],
    ['content in pieces', sse([c.delta({ content: [{ type: 'text', text: 'hello' }] }), c.end('stop')])],
    ['one JSON document', status(200, { choices: [{ message: { content: 'hello' }, finish_reason: 'stop' }] })],
    ['no finish at all, where that is allowed', sse([hello]), { requireFinishReason: false }],
  ])('accepts a reply with %s', async ([, reply, options]) => {
    expect(await replyTo(CHAT, reply, options)).toMatchObject({ content: [{ text: 'hello' }], finish: 'stop' });
  });

  test.for([
    ['an event that is not JSON', sse([hello, 'data: {"choices":[{"del', c.end('stop')]), 'provider_stream_broken'],
    ['no body', sse([]), 'provider_stream_broken'],
    ['an error as its finish reason', sse([hello, c.end('error')]), 'provider_unavailable'],
    ['an error after its finish reason', sse([hello, c.delta({}, 'stop'), { error: 'lost' }]), 'provider_unavailable'],
    ['a web page for a body', status(200, '<html><title>Sign in</title></html>'), 'provider_model_not_found'],
  ])('refuses a reply with %s', async ([, reply, code]) => {
    expect(await failureOf(replyTo(CHAT, reply))).toMatchObject({ code });
  });
});

describe('Responses', () => {
  const added = (call_id) => ({
    type: 'response.output_item.added',
    item: { type: 'function_call', call_id, name: 'f' },
  });
  const delta = (text) => ({ type: 'response.function_call_arguments.delta', delta: text });
  const completed = (response) => ({ type: 'response.completed', response });

  test.for([
    ['deltas with no index or id', [added('c1'), delta(A), added('c2'), delta(B), completed({})]],
    ['the closing event alone', [completed({ output: [r.call(1, 'f', A), r.call(2, 'f', B)] })]],
  ])('reads calls from %s', async ([, frames]) => {
    expect(callsIn(await replyTo(RESPONSES, sse(frames)))).toEqual([`f ${A}`, `f ${B}`]);
  });

  test('takes a completed reply that used every token as cut off', async () => {
    expect((await replyTo(RESPONSES, r.text('and then'), { maxTokens: 5 })).finish).toBe('length');
  });

  test.for([
    [r.items([], 'failed', { error: { code: 'rate_limit_exceeded', message: 'Slow down.' } }), 'provider_rate_limited'],
    [sse([{ type: 'error', code: 'context_length_exceeded', message: 'Too much.' }]), 'context_window_exceeded'],
    [sse([added('c1'), delta(A), c.DONE]), 'provider_stream_broken'],
  ])('sorts failure %#', async ([reply, code]) => {
    expect(await failureOf(replyTo(RESPONSES, reply))).toMatchObject({ code });
  });
});
