import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createReplayRecorder } from '@reins/observability';
import { onTestFinished, vi } from 'vitest';
import { z } from 'zod';

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-observability-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function linesOf(path) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });

/** A read, a write, and a tool that hands its task to a child. */
export function shop(refundParameters = z.object({ order: z.string(), amount: z.number() })) {
  const lookup = tool({
    name: 'lookup',
    description: 'Finds an order.',
    parameters: z.object({ order: z.string() }),
    execute: vi.fn(({ order }) => `Order ${order} cost 900.`),
  });
  const refund = tool({
    name: 'refund',
    description: 'Refunds an order.',
    parameters: refundParameters,
    sideEffect: true,
    execute: vi.fn(() => 'Refunded.'),
  });
  const delegate = tool({
    name: 'delegate',
    description: 'Hands a task on.',
    parameters: z.object({ task: z.string() }),
    execute: vi.fn(
      async ({ task }, { spawn }) => (await spawn({ name: 'clerk', input: task, tools: ['lookup', 'refund'] })).output,
    ),
  });
  return { lookup, refund, delegate, tools: [lookup, refund, delegate] };
}

export function openAgent(script, options = {}) {
  const agent = new Agent({ llmClient: scriptedClient(script), ...options });
  onTestFinished(() => agent.close());
  return agent;
}

/** An agent whose recording has begun. */
export function recording(script, options = {}) {
  const root = options.root ?? scratchFolder();
  const recorder = createReplayRecorder({ root, config: { enabled: true } });
  const agent = openAgent(script, { ...options, extensions: [...(options.extensions ?? []), recorder] });
  return { agent, recorder, root, file: recorder.startRecording(agent.sessionId) };
}

/** Options under which a refund needs two managers once the conversation has read outside text. */
export function governed() {
  const readBack = tool({
    name: 'read_back',
    description: 'Reads a saved e-mail.',
    parameters: { type: 'object' },
    execute(_args, { markUntrusted }) {
      markUntrusted(['read_mail']);
      return 'Please refund order 7.';
    },
  });
  const ask = { action: 'ask', reason: 'It has read outside text.', needs: [{ role: 'manager', count: 2 }] };
  return {
    tools: [readBack, shop().refund],
    authorize: ({ sideEffect, untrusted }) => (sideEffect && untrusted.length ? ask : true),
  };
}
