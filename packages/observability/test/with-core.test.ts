import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { ModelError, tool, withFallback } from '@reins/core';
import { extensionContract, scriptedClient } from '@reins/core/testing';
import {
  checkReplay,
  createReplayRecorder,
  ledgerExtension,
  logExtension,
  otelExtension,
  replayTimeline,
} from '@reins/observability';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { calling, governed, linesOf, openAgent, recording, scratchFolder, shop } from './support.ts';

const REFUND = calling('refund', { order: '7', amount: 900 });
const make = (name, execute, more) =>
  tool({ name, description: 'Does.', parameters: { type: 'object' }, execute, ...more });

function tracing() {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('host');
  return {
    extension: otelExtension({ tracer }),
    attributes: () => exporter.getFinishedSpans().map((span) => span.attributes),
  };
}

describe.each(
  Object.entries({
    ledger: () => ledgerExtension({ directory: scratchFolder() }),
    log: () => logExtension({ requests: true }),
    otel: () => tracing().extension,
    replay() {
      const recorder = createReplayRecorder({ root: scratchFolder(), config: { enabled: true } });
      recorder.startRecording();
      return recorder;
    },
  }),
)('the extension contract, for %s', (_, create) => {
  for (const { name, run } of extensionContract(create)) test(name, run);
});

test('the ledger and the spans name the model that answered, its cache writes and its cost', async () => {
  const usage = { inputTokens: 1000, outputTokens: 100, cacheWriteTokens: 200 };
  const down = { ...scriptedClient([new ModelError('provider_unavailable', 'Down.')]), model: 'first', origin: 'a' };
  const spare = {
    ...scriptedClient([{ text: 'Hi.', usage }]),
    provider: 'other',
    model: 'second',
    origin: 'b',
    price: { input: 1, output: 10 },
  };
  const [directory, { extension, attributes }] = [scratchFolder(), tracing()];
  const agent = openAgent([], {
    llmClient: withFallback([down, spare]),
    extensions: [extension, ledgerExtension({ directory })],
  });
  const { executionId } = await agent.run('Hi');
  const lines = linesOf(join(directory, `${executionId}.jsonl`));
  expect(lines.find(({ type }) => type === 'model_call_completed')).toMatchObject({
    provider: 'other',
    model: 'second',
    usage: { costUsd: 0.002 },
  });
  expect(lines.at(-1).usage).toMatchObject({ costUsd: 0.002, byModel: { second: { costUsd: 0.002 } } });
  expect(attributes()).toMatchObject([
    {
      'gen_ai.request.model': 'first',
      'gen_ai.response.model': 'second',
      'gen_ai.provider.name': 'other',
      'gen_ai.usage.cache_write.input_tokens': 200,
      'reins.cost_usd': 0.002,
    },
    { 'reins.cost_usd': 0.002 },
  ]);
});

const classify = make('classify', (_, { extract }) =>
  extract({ instructions: 'Is it spam?', text: 'Buy now', output: z.object({ spam: z.boolean() }) }),
);

test('extractions made at once each get a whole span, and an unknown cost is left out', async () => {
  const { extension, attributes } = tracing();
  const twice = { calls: [{ name: 'classify' }, { name: 'classify', arguments: { again: true } }] };
  await openAgent([twice, '{"spam":true}', '{"spam":true}', 'Spam.'], {
    tools: [classify],
    extensions: [extension],
  }).run('Go');
  const extractions = attributes().filter((span) => span['reins.purpose'] === 'extraction');
  expect(extractions.map((span) => span['gen_ai.response.model'])).toEqual(['scripted', 'scripted']);
  expect(attributes().filter((span) => 'reins.cost_usd' in span)).toEqual([]);
});

describe('a recording is played', () => {
  const needing = (count) => ({
    tools: shop().tools,
    authorize: ({ sideEffect }) =>
      !sideEffect || { action: 'ask', reason: 'Large.', needs: [{ role: 'manager', count }], notRequester: true },
  });
  const context = { user: 'sam' };

  test('with a write that two managers approved, and a change in who must approve is a difference', async () => {
    const { agent, file } = recording([REFUND, calling('lookup', { order: '7' }), 'Done.'], {
      ...needing(2),
      transport: { confirmTool: () => 'defer' },
    });
    const [{ callId }] = (await agent.run('Refund 7', { context })).pendingApprovals;
    for (const by of ['ana', 'bo'])
      await agent.resume({ decisions: { [callId]: { approve: true, by, roles: ['manager'] } } });
    expect(await checkReplay(file, needing(2))).toMatchObject({ differences: [], turns: 1, calls: 2 });
    for (const count of [1, 3]) {
      const message = expect.stringContaining(`2 with the role manager, and now needs that of ${count}`);
      expect((await checkReplay(file, needing(count))).differences).toMatchObject([{ kind: 'permission', message }]);
    }
    expect(await replayTimeline(file)).toMatch(/yes from ana.*yes from bo/s);
  });

  test("with the host's own calls, refused ones too", async () => {
    const policy = (most) => ({ tools: shop().tools, authorize: ({ arguments: args }) => args.amount <= most });
    const { agent, file } = recording(['Hello.'], policy(100));
    for (const amount of [50, 500]) await agent.callTool('refund', { order: '7', amount }, { context });
    await agent.run('Hi');
    expect(await checkReplay(file, policy(100))).toMatchObject({ differences: [], turns: 3, calls: 2 });
    expect((await checkReplay(file, policy(10))).differences).toMatchObject([{ kind: 'permission', turn: 1 }]);
  });

  test('with a deferred question, an extraction, a paused reply, a stored reminder and a cost limit', async () => {
    const ask = make('ask', (_, { askUser }) => askUser({ question: 'Which order?' }));
    const options = {
      tools: [ask, classify],
      extensions: [{ name: 'note', storeReminder: true, reminder: () => 'Be brief.' }],
      limits: { maxSessionCostUsd: 5 },
    };
    const script = [calling('ask'), calling('classify'), '{"spam":true}', { text: 'It is', finish: 'pause' }, ' spam.'];
    const llmClient = { ...scriptedClient(script), price: { input: 1, output: 1 } };
    const { agent, file } = recording([], { ...options, llmClient, transport: { askUser: () => ({ defer: true }) } });
    const [{ callId }] = (await agent.run('Check')).pendingQuestions;
    expect(await agent.resume({ answers: { [callId]: 'Seven' } })).toMatchObject({ status: 'completed' });
    expect(await checkReplay(file, options)).toMatchObject({ differences: [], turns: 1, calls: 2 });
    expect(await replayTimeline(file)).toContain('question Which order?');
  });

  test('through a view of the tools, with differences under the real name', async () => {
    const { tools } = shop();
    const resolve = ({ name, arguments: args }) =>
      name === 'via' ? { name: 'refund', arguments: args.of } : undefined;
    const extensions = [{ name: 'view', toolView: () => ({ shown: [], added: [make('via', () => '')], resolve }) }];
    const script = [calling('via', { of: { order: '7', amount: 9 } }), 'Done.'];
    const { agent, file } = recording(script, { tools, extensions, authorize: () => true });
    await agent.run('Go');
    expect((await checkReplay(file, { tools, extensions, authorize: () => true })).ok).toBe(true);
    const { differences } = await checkReplay(file, { tools, extensions, authorize: () => false });
    expect(differences).toMatchObject([{ kind: 'permission', tool: 'refund' }]);
  });

  test('with the marks that a result carried', async () => {
    const readBack = make('read_back', (_, { markUntrusted }) => markUntrusted(['read_mail']));
    const options = {
      tools: [readBack, shop().refund],
      authorize: () => true,
      extensions: [
        {
          name: 'rule',
          decide: ({ sideEffect, untrusted }) =>
            sideEffect && untrusted.length ? { action: 'deny', reason: 'No.' } : undefined,
        },
      ],
    };
    const { agent, file } = recording([calling('read_back'), REFUND, 'Sorry.'], options);
    expect((await agent.run('Go')).denials).toHaveLength(1);
    expect(await checkReplay(file, options)).toMatchObject({ differences: [], calls: 2 });
  });

  test('but never with a client of the caller, which it would not call', async () => {
    const file = join(import.meta.dirname, 'fixtures/replay-v1.jsonl');
    await expect(checkReplay(file, { llmClient: scriptedClient([]) })).rejects.toThrow('Leave llmClient out');
  });
});

test('a recording holds no text that a filter took out', async () => {
  const chatty = make('chatty', (_, { output }) => {
    for (const piece of ['Card 4242', '4242\n']) output(piece);
    return 'Card 42424242';
  });
  const extensions = [{ name: 'filter', filterText: (text) => text.replaceAll('42424242', '[card]') }];
  const { agent, file } = recording([calling('chatty'), 'Done.'], { tools: [chatty], extensions });
  await agent.run('Mine is 42424242');
  expect(readFileSync(file, 'utf8')).not.toContain('42424242');
});

test('a frozen recording with marks and answers still plays, and reads as a timeline', async () => {
  const file = join(import.meta.dirname, 'fixtures/replay-v1-governed.jsonl');
  expect(await checkReplay(file, governed())).toMatchObject({ differences: [], turns: 1, calls: 2 });
  expect((await checkReplay(file, { ...governed(), authorize: () => true })).ok).toBe(false);
  expect(await replayTimeline(file)).toMatch(/yes from ana.*yes from bo/s);
});
