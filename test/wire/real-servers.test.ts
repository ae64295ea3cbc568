import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { Agent, tool } from '@reins/core';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { hasProgram } from '../support/programs.ts';
import {
  ANTHROPIC,
  CHAT,
  clientAt,
  FORMATS,
  failureOf,
  generate,
  image,
  LOOKUP,
  RESPONSES,
  user,
} from './endpoint.mjs';

/** Each turn must call `lookup` once and then answer. */
async function playTurns(clients) {
  const execute = vi.fn(() => 'found');
  await using agent = new Agent({
    llmClient: clients[0],
    instructions: 'Be brief.',
    tools: [tool({ ...LOOKUP, execute })],
  });
  for (const client of clients) {
    agent.setLlmClient(client);
    const { error, output, modelCalls, usage } = await agent.run('Look it up.');
    expect({ error, output, modelCalls }).toEqual({ output: 'All done.', modelCalls: 2 });
    expect(usage.complete).toBe(true);
  }
  expect(execute.mock.calls.map(([args]) => args)).toEqual(clients.map(() => ({ input: 'a' })));
}

function conversationsOn(connect) {
  test.for(FORMATS)('%s completes two tool-calling turns', (format) => playTurns(Array(2).fill(connect(format))));
  test('one conversation passes between every pair of protocols', () =>
    playTurns([CHAT, ANTHROPIC, RESPONSES, CHAT, RESPONSES, ANTHROPIC, CHAT].map((format) => connect(format))));
}

describe('aimock', () => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  const usage = { input_tokens: 9, output_tokens: 3, prompt_tokens: 9, completion_tokens: 3 };
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === 'tool' }, { content: 'All done.', usage });
  mock.on({ toolName: 'lookup' }, { toolCalls: [{ name: 'lookup', arguments: '{"input":"a"}' }], usage });
  beforeAll(async () => {
    await mock.start();
    return () => mock.stop();
  });

  conversationsOn((format) => clientAt(mock.url, format));
});

const llamaServer = process.env.LLAMA_SERVER || 'llama-server';
const hasLlama = hasProgram(
  'llama-server (on PATH, or named by LLAMA_SERVER)',
  process.env.LLAMA_SERVER || !spawnSync(llamaServer, ['--version']).error,
);

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

describe.runIf(hasLlama)('llama.cpp', () => {
  let origin;
  beforeAll(async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'reins-llama-'));
    execFileSync(process.execPath, [join(import.meta.dirname, 'tiny-model.mjs'), 'tiny.gguf'], { cwd });
    const port = await freePort();
    origin = `http://127.0.0.1:${port}`;
    const flags = `-m tiny.gguf --host 127.0.0.1 --port ${port} --offline --no-ui --ctx-size 8192 --parallel 1 --threads 1 --cache-ram 0`;
    const server = spawn(llamaServer, flags.split(' '), { cwd, stdio: 'ignore' });
    const stop = () => {
      server.kill('SIGKILL');
      rmSync(cwd, { recursive: true });
    };
    const healthy = vi.waitFor(async () => expect((await fetch(`${origin}/health`)).ok).toBe(true), 50_000);
    await healthy.catch((error) => {
      stop();
      throw error;
    });
    return stop;
  });

  conversationsOn((format) => clientAt(origin, format));

  test.for(FORMATS)('%s reports an overflow with its window, and a reply that was cut off', async (format) => {
    const overflow = await failureOf(generate(clientAt(origin, format), { messages: [user('x'.repeat(9000))] }));
    expect(overflow).toMatchObject({ code: 'context_window_exceeded', contextWindow: 8192 });
    expect((await generate(clientAt(origin, format, { maxTokens: 1 }))).finish).toBe('length');
  });

  test.for(FORMATS)('%s still calls a tool when the run has an output schema', async (format) => {
    const outputSchema = { type: 'object', properties: { ok: { type: 'boolean' } }, required: ['ok'] };
    const reply = await generate(clientAt(origin, format, { maxTokens: 100 }), { tools: [LOOKUP], outputSchema });
    expect(reply.content).toMatchObject([{ type: 'tool_call', name: 'lookup' }]);
  });

  test('holds an answer to its schema', async () => {
    const outputSchema = { type: 'object', properties: { ok: { const: true } }, required: ['ok'] };
    const reply = await generate(clientAt(origin, CHAT, { maxTokens: 100, temperature: 0 }), { outputSchema });
    expect(JSON.parse(reply.content.at(-1).text)).toEqual({ ok: true });
  });

  test.for(FORMATS)('%s answers although the model takes no images', async (format) => {
    const reply = await generate(clientAt(origin, format), { messages: [user('Look.', image())] });
    expect(reply.content).toMatchObject([{ text: 'All done.' }]);
  });
});
