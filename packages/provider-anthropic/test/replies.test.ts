import { describe, expect, test } from 'vitest';
import { ANTHROPIC, callsIn, replyTo } from '../../../test/wire/endpoint.mjs';
import { anthropic as a, sse } from '../../../test/wire/frames.mjs';

const A = '{"input":"a"}';

describe('Anthropic Messages', () => {
  test('ignores unknown events, keeps unknown blocks, and counts cached tokens as input', async () => {
    const usage = { input_tokens: 3, cache_read_input_tokens: 20, cache_creation_input_tokens: 100, output_tokens: 1 };
    const block = { type: 'redacted_thinking', data: 'b3BhcXVl' };
    const frames = [
      { type: 'message_start', message: { usage } },
      { type: 'ping' },
      { type: 'novelty' },
      a.block(0, block),
    ];
    expect(await replyTo(ANTHROPIC, sse([...frames, a.say(1, 'hi'), a.end('end_turn')]))).toMatchObject({
      content: [{ providerData: { block } }, { text: 'hi' }],
      usage: { inputTokens: 123, outputTokens: 5, cacheReadTokens: 20, cacheWriteTokens: 100 },
    });
  });

  test('reads arguments that come whole, or not at all', async () => {
    const use = (index, more) => a.block(index, { type: 'tool_use', id: `t${index}`, name: 'f', ...more });
    expect(callsIn(await replyTo(ANTHROPIC, a.message([use(0, { input: { input: 'a' } }), use(1)])))).toEqual([
      `f ${A}`,
      'f {}',
    ]);
  });

  test('does not skip an event that it cannot read', async () => {
    const torn = 'event: content_block_delta\ndata: {"type":"content_block_delta","ind';
    await expect(replyTo(ANTHROPIC, a.message([a.say(0, 'hi'), torn]))).rejects.toMatchObject({
      code: 'provider_stream_broken',
    });
  });

  test('reports a refusal as filtered', async () => {
    expect((await replyTo(ANTHROPIC, a.message([], 'refusal'))).finish).toBe('content_filter');
  });
});
