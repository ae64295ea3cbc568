import { Agent, silentLogger, tool } from '@reins/core';
import { scriptedClient, transportContract } from '@reins/core/testing';
import { compatTransport, eventQueue, fanOut, sdkTransport } from '@reins/transport';
import { describe, expect, test } from 'vitest';

const send = tool({
  name: 'send',
  description: 'Sends.',
  parameters: { type: 'object' },
  sideEffect: true,
  async execute(_args, { output, askUser }) {
    output('sending');
    return askUser({ question: 'To whom?', options: ['Ops'] });
  },
});
const script = () => scriptedClient([{ thinking: 'Hm.', calls: [{ name: 'send', arguments: { n: 1 } }] }, 'Sent.']);
const run = (transport, options = {}) =>
  new Agent({ llmClient: script(), tools: [send], transport, ...options }).run('Send it');
const notice = (message) => ({ type: 'notice', message, executionId: '', time: 0 });

describe.each([
  ['sdkTransport', (person) => sdkTransport(person)],
  ['fanOut', (person) => fanOut(sdkTransport(person), { emit() {} })],
])('%s', (_name, create) => {
  for (const { name, run } of transportContract(create)) test(name, run);
});

test('with no callbacks, a write is refused', async () => {
  expect((await run(sdkTransport())).denials).toHaveLength(1);
  expect((await run(compatTransport({}))).denials).toHaveLength(1);
});

test('compatTransport calls its eight callbacks with plain values', async () => {
  const seen = [];
  const record =
    (name, answer) =>
    (...values) => {
      seen.push([name, ...values]);
      return answer;
    };
  const transport = compatTransport({
    onConfirmation: record('confirm', true),
    onStep: record('step'),
    onThinking: record('thinking'),
    onAskUser: record('ask', 'Ops'),
    onOutput: record('output'),
    onToolComplete: record('complete'),
    onModelText: record('text'),
    onMaxIterations: (count) => record('cap', { action: 'continue' })(count),
  });
  await run(transport, { limits: { maxIterations: 1 } });
  expect(seen).toEqual([
    ['thinking', 'Hm.'],
    ['confirm', 'send', 'send needs approval.', { n: 1 }],
    ['step', 'send', { n: 1 }],
    ['output', 'send', 'sending'],
    ['ask', 'To whom?', ['Ops']],
    ['complete', 'send', 'Ops'],
    ['cap', 1],
    ['text', 'Sent.'],
  ]);
});

test('fanOut lets no listener approve, and a failing one is logged and stops nobody', async () => {
  const [types, warnings] = [[], []];
  const broken = {
    emit() {
      throw new Error('broken listener');
    },
    confirmTool: () => true,
  };
  const logger = { ...silentLogger, warn: (_message, { error }) => warnings.push(error) };
  const result = await run(fanOut({}, broken, { emit: ({ type }) => types.push(type) }), { logger });
  expect(result.denials).toHaveLength(1);
  expect([types[0], types.at(-1)]).toEqual(['turn_begin', 'turn_end']);
  expect(warnings).toContain('broken listener');
});

test('a queue hands a waiting reader every event, and ends when closed', async () => {
  const queue = eventQueue();
  const reading = Array.fromAsync(queue);
  await run(queue);
  queue.close();
  expect((await reading).at(-1)).toMatchObject({ type: 'turn_end', output: 'Sent.' });
});

test('a reader that falls behind gets what fitted, and then an error', async () => {
  const queue = eventQueue({ limit: 2 });
  for (const message of ['a', 'b', 'c', 'd']) queue.emit(notice(message));
  const read = [];
  const reading = async () => {
    for await (const { message } of queue) read.push(message);
  };
  await expect(reading()).rejects.toMatchObject({ code: 'event_queue_overflow' });
  expect(read).toEqual(['a', 'b']);
});
