import { Agent, ModelError, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { call, calling, flawIn, setUp, spy } from './support.ts';

const chat = (pairs) =>
  Array.from({ length: pairs * 2 }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: `message ${n} ${'x'.repeat(400)}`,
  }));
const overflow = (contextWindow) =>
  new ModelError('context_window_exceeded', 'The prompt is too long.', { contextWindow });
const texts = ({ messages }) => messages.map(({ content }) => textOf(content));
const isSummaryRequest = ({ system }) => system.startsWith('Summarize');

/** A model that reads `steps` files and answers, in a window of 16,000 tokens. */
function longTurn({ steps, resultLength, summarize = () => 'The summary.', ...options }) {
  const [requests, compactions] = [[], []];
  const llmClient = scriptedClient(({ system, tools, messages }) => {
    if (isSummaryRequest({ system })) return summarize({ tools, messages });
    const step = requests.push({ system, tools, messages, epoch: compactions.length });
    return step > steps ? 'Done.' : calling(call('read', { file_path: `f${step}` }));
  });
  const read = spy('read', { execute: ({ file_path }) => file_path.padEnd(resultLength, '.') });
  const emit = (event) => event.type === 'compaction' && compactions.push(event);
  return {
    requests,
    compactions,
    agent: new Agent({ llmClient, tools: [read], maxContextTokens: 16_000, transport: { emit }, ...options }),
  };
}

test('a long turn keeps its request, stays valid, and changes its prefix only at a compaction', async () => {
  const summarize = ({ tools }) => (tools.length ? new Error('The summariser was given tools.') : 'The summary.');
  const { agent, requests, compactions } = longTurn({ steps: 60, resultLength: 4500, summarize });
  expect((await agent.run('The one request')).status).toBe('completed');
  expect(new Set(compactions.map(({ kind, status }) => `${kind} ${status}`))).toEqual(
    new Set(['microcompact success', 'full success']),
  );
  for (const [index, request] of requests.entries()) {
    expect([flawIn(request.messages), texts(request).includes('The one request')]).toEqual([undefined, true]);
    expect(JSON.stringify(request).length / 4).toBeLessThan(16_000);
    const before = requests[index - 1];
    if (before?.epoch === request.epoch)
      expect(JSON.stringify(request).startsWith(JSON.stringify(before).replace(/],"epoch.*/, ''))).toBe(true);
  }
  expect(texts(requests.at(-1))[0]).toMatch(
    /^\[Conversation Summary]\nThe summary\.\n\nFiles read recently:(\nf\d+){10}$/,
  );
});

test('three failed summaries pause the threshold', async () => {
  const { agent, compactions } = longTurn({ steps: 21, resultLength: 2300, summarize: () => '' });
  expect((await agent.run('Go')).status).toBe('completed');
  expect(compactions.map(({ status }) => status)).toEqual(['failed', 'failed', 'failed']);
});

test("a controller's cancel holds for the turn", async () => {
  const { agent, compactions } = longTurn({
    steps: 40,
    resultLength: 2300,
    compactionController: ({ reason }) => ({ action: 'cancel', reason }),
  });
  expect((await agent.run('Go')).status).toBe('completed');
  expect(compactions.filter(({ reason }) => reason.endsWith('threshold'))).toMatchObject([{ status: 'cancelled' }]);
});

test.each([
  ['empty', ''],
  ['cut off', { text: 'Half', finish: 'length' }],
  ['an error', new ModelError('provider_unavailable', 'Down.')],
])('a summary that is %s leaves the conversation as it was', async (_kind, reply) => {
  const { agent, llmClient } = setUp([reply, 'Fine.'], { initialMessages: chat(5) });
  expect(await agent.compact()).toMatchObject({ status: 'failed', kind: 'full', reason: 'manual_cli' });
  await agent.run('Next');
  expect(llmClient.requests[1].messages).toHaveLength(11);
});

test.each([
  [() => ({ action: 'provide_summary', summary: 'From the host.' }), 'From the host.'],
  [() => ({ action: 'provide_summary', summary: ' ' }), 'From the model.'],
  [() => ({ action: 'provide_summary', summary: 'x'.repeat(1e6) }), 'From the model.'],
  [() => Promise.reject(new Error('broken')), 'From the model.'],
  [() => 'nonsense', 'From the model.'],
])('a controller sees counts and may supply the summary: %#', async (answer, expected) => {
  const plans = [];
  const { agent } = setUp(['From the model.'], {
    initialMessages: chat(5),
    compactionController: (plan) => plans.push(plan) && answer(),
  });
  const { status, tokensBefore, tokensAfter } = await agent.compact();
  expect([status, tokensAfter < tokensBefore]).toEqual(['success', true]);
  expect(plans).toMatchObject([
    { trigger: 'manual', messagesToSummarize: 4, messagesToKeep: 6, canProvideSummary: true },
  ]);
  expect(JSON.stringify(plans)).not.toContain('xxx');
  expect(texts(await agent.history()).at(-1)).toBe(`[Conversation Summary]\n${expected}`);
});

test('a short conversation is skipped', async () => {
  expect((await setUp([], { initialMessages: chat(2) }).agent.compact()).status).toBe('skipped');
});

test('an overflow is met with a summary, then the least history, then a failure', async () => {
  const { agent, llmClient, eventsOf } = setUp([overflow(50_000), 'Summary.', overflow(), overflow(), 'Fine.'], {
    initialMessages: chat(6),
  });
  expect(await agent.run('Newest')).toMatchObject({
    status: 'failed',
    reason: 'context_window_exceeded',
    error: 'The prompt is too long.',
  });
  expect(eventsOf('compaction').map(({ reason }) => reason)).toEqual([
    'api_overflow',
    'api_overflow_after_compression',
  ]);
  expect(texts(llmClient.requests[3])).toEqual([
    expect.stringContaining('dropped'),
    expect.stringContaining('message 11'),
    'Newest',
  ]);
  expect(agent.contextBreakdown().window).toBe(50_000);
});

test('a request that cannot fit fails, and does not poison the session', async () => {
  const known = setUp(['Fine.'], { maxContextTokens: 4000 });
  expect(await known.agent.run('字'.repeat(3000))).toMatchObject({ reason: 'context_window_exceeded', modelCalls: 0 });
  expect((await known.agent.run('Short')).output).toBe('Fine.');

  const llmClient = scriptedClient(({ messages }) => (JSON.stringify(messages).length > 5000 ? overflow() : 'Fine.'));
  const unknown = new Agent({ llmClient });
  expect((await unknown.run('x'.repeat(9000))).reason).toBe('context_window_exceeded');
  expect((await unknown.run('Short')).output).toBe('Fine.');
});

test('the breakdown counts instructions, tools and the reserve, and follows reported usage', async () => {
  const { agent } = setUp([{ text: 'abcd', usage: { inputTokens: 900, outputTokens: 1 } }], {
    instructions: 'x'.repeat(400),
    tools: [spy('read')],
    maxContextTokens: 8000,
  });
  const before = agent.contextBreakdown();
  expect(before).toMatchObject({
    window: 8000,
    reserve: 2000,
    instructions: 100,
    messages: 0,
    total: 100 + before.tools,
  });
  await agent.run('Hi');
  expect(agent.contextBreakdown().total).toBe(905);
});

test('a summary restores the usage, once', async () => {
  const { agent } = setUp(['Hello.', 'We said hello.']);
  await agent.run('Hi');
  const saved = await agent.summarize();
  const fresh = setUp([]).agent;
  await fresh.restore(saved);
  await fresh.restore(saved);
  expect([fresh.usage, texts(await fresh.history())]).toEqual([
    agent.usage,
    ['[Conversation Summary]\nWe said hello.'],
  ]);
});
