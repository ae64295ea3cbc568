// What open models, and the servers that run them, write.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ANTHROPIC, CHAT, callsIn, endpoint, FORMATS, generate, RESPONSES, replyTo, wires } from './endpoint.mjs';
import { anthropic, chat, sse } from './frames.mjs';

const spoken = (deltas, reason = 'stop') =>
  sse([...deltas.map((content) => chat.delta({ content })), chat.end(reason)]);
const textIn = ({ content }, type) => content.flatMap((part) => (part.type === type ? part.text : [])).join('');

describe('think tags', () => {
  test.for([
    ['[THINK]hm[/THINK]Hello.', 'hm', 'Hello.'],
    ['◁think▷hm◁/think▷Hello.', 'hm', 'Hello.'],
    ['<think>Is 1 < 2? </thin air</think>\n\nHello.', 'Is 1 < 2? </thin air', 'Hello.'],
    ['\n<think>\n\n</think>\n\nUse <think> and </think>.', '', 'Use <think> and </think>.'],
    ['<think>Cut off at </thi', 'Cut off at </thi', ''],
    ['<thinker>Rodin</thinker>', '', '<thinker>Rodin</thinker>'],
    ['Write <think>x</think>.', '', 'Write <think>x</think>.'],
    ['<thi', '', '<thi'],
  ])('%j is sorted the same way wherever it is split', async ([whole, reasoning, text]) => {
    const stage = await endpoint(CHAT);
    const property = fc.asyncProperty(fc.uniqueArray(fc.nat(whole.length)), async (cuts) => {
      const ends = [...cuts.toSorted((a, b) => a - b), whole.length];
      stage.replies = [spoken(ends.map((end, n) => whole.slice(ends[n - 1] ?? 0, end)))];
      const streamed = { text: '', reasoning: '' };
      const reply = await generate(stage.client, {
        onText: (delta) => (streamed.text += delta),
        onThinking: (delta) => (streamed.reasoning += delta),
      });
      expect([textIn(reply, 'reasoning'), textIn(reply, 'text')]).toEqual([reasoning, text]);
      expect([streamed.reasoning.trim(), streamed.text]).toEqual([reasoning, text]);
    });
    await fc.assert(property, { seed: 12, numRuns: 15, examples: [[[...Array(whole.length).keys()]]] });
  });

  test.for(FORMATS)('are read on %s', async (format) => {
    const { content } = await replyTo(format, wires[format].text('<think>Hm.</think>Hello.'));
    expect(content).toMatchObject([
      { type: 'reasoning', text: 'Hm.' },
      { type: 'text', text: 'Hello.' },
    ]);
  });

  test('may have been opened by the chat template', async () => {
    const { content } = await replyTo(CHAT, spoken(['Hm.\n</think>\n\nHello.']));
    expect(content).toMatchObject([
      { type: 'reasoning', text: 'Hm.' },
      { type: 'text', text: 'Hello.' },
    ]);
    const quoted = 'End with:\n```\n</think>\n```';
    expect((await replyTo(CHAT, spoken([quoted]))).content).toEqual([{ type: 'text', text: quoted }]);
  });
});

describe('arguments that come as an object keep every digit', () => {
  const ARGS = '{"id":1234567890123456789,"rows":[0.12345678901234567891,1e400],"n":7}';
  const withArgs = (value) => JSON.stringify(value).replace('"ARGS"', ARGS);
  const use = { type: 'tool_use', id: 'c', name: 'pay', input: 'ARGS' };
  const item = { type: 'function_call', call_id: 'c', name: 'pay', arguments: 'ARGS' };
  const event = (frame) => `data: ${withArgs(frame)}`;
  const document = (body) => (response) => response.end(withArgs(body));

  test.for([
    [CHAT, sse([event(chat.fragment(chat.call(0, 'c', 'pay', 'ARGS'))), chat.end('tool_calls')])],
    [CHAT, document({ choices: [{ message: { tool_calls: [chat.call(0, 'c', 'pay', 'ARGS')] } }] })],
    [ANTHROPIC, anthropic.message(anthropic.block(0, use).map(event))],
    [ANTHROPIC, document({ content: [use], stop_reason: 'tool_use' })],
    [RESPONSES, sse([event({ type: 'response.completed', response: { output: [item] } })])],
  ])('%s, reply %#', async ([format, reply]) => {
    expect(callsIn(await replyTo(format, reply))).toEqual([`pay ${ARGS}`]);
  });
});
