import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';
import { Agent, tool } from '@reins/core';
import { llmClientContract } from '@reins/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { gemini } from './gemini.ts';

const REFUSALS = {
  authentication: 'API key not valid. Please pass a valid API key.',
  context_window: 'The input token count (9000) exceeds the maximum number of tokens allowed (8192).',
};

/** Says one of the kit's staged replies as Gemini would. */
function play(reply, response) {
  if (reply.refusal)
    return response.writeHead(400).end(JSON.stringify({ error: { message: REFUSALS[reply.refusal] } }));
  const send = (candidate, more) => response.write(`data: ${JSON.stringify({ candidates: [candidate], ...more })}\n\n`);
  for (const text of reply.text) send({ content: { parts: [{ text }] } });
  for (const { name, arguments: args } of reply.calls) send({ content: { parts: [{ functionCall: { name, args } }] } });
  const { usage, ending } = reply;
  const usageMetadata = usage && {
    promptTokenCount: usage.inputTokens,
    totalTokenCount: usage.inputTokens + usage.outputTokens,
  };
  const finishReason = { stop: 'STOP', length: 'MAX_TOKENS' }[ending];
  if (finishReason) send({ finishReason }, { usageMetadata });
  if (ending !== 'hanging') response.end();
}

const cases = llmClientContract(async (replies, apiKey) => {
  const requests = [];
  const server = createServer(async (request, response) => {
    const count = requests.push(await text(request));
    play(replies[count - 1] ?? replies.at(-1), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1beta`;
  return {
    client: gemini({ apiKey, baseUrl, model: 'flash', retryDelayMs: 1 }),
    requests: () => requests,
    close: () => void server.close(),
  };
});

for (const { name, run } of cases) test(name, run);

test("plays a tool-calling turn against aimock's Gemini endpoint", async () => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === 'tool' }, { content: 'It is noon.' });
  mock.on({ toolName: 'clock' }, { toolCalls: [{ name: 'clock', arguments: '{}' }] });
  await mock.start();
  onTestFinished(() => mock.stop());

  const clock = tool({
    name: 'clock',
    description: 'Tells the time.',
    parameters: { type: 'object' },
    execute: () => '12:00',
  });
  await using agent = new Agent({
    llmClient: gemini({ apiKey: '', baseUrl: `${mock.url}/v1beta`, model: 'flash' }),
    tools: [clock],
  });
  expect(await agent.run('What time is it?')).toMatchObject({ output: 'It is noon.', toolCalls: 1 });
});
