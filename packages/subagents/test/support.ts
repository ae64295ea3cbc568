import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { subagentsExtension } from '@reins/subagents';
import { onTestFinished, vi } from 'vitest';

export const CLERK = { name: 'back-office', description: 'Does paperwork.', instructions: 'You are the clerk.' };

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-subagents-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const delegating = (task = 'Refund order 7', more = {}) => calling('agent_back_office', { task, ...more });
export const lastText = ({ messages }) => textOf(messages.at(-1).content);

/** A step that lasts until its request is cancelled. */
export function hang({ signal, onText }) {
  onText('So far');
  return new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

/** An agent with a read and a write, whose own model and whose clerks' follow separate scripts. */
export function office({
  parent = [],
  child = [],
  agents = [CLERK],
  builtin,
  store,
  extensions = [],
  ...options
} = {}) {
  const parameters = { type: 'object' };
  const lookup = { name: 'lookup', description: 'Reads.', parameters, execute: vi.fn(() => 'Order 7 cost 900.') };
  const refund = {
    name: 'refund',
    description: 'Writes.',
    parameters,
    sideEffect: true,
    execute: vi.fn(() => 'Refunded.'),
  };
  const [parentModel, childModel] = [scriptedClient(parent), scriptedClient(child)];
  const route = (request) => (request.system.includes(CLERK.instructions) ? childModel : parentModel).generate(request);
  const events = [];
  const agent = new Agent({
    llmClient: { ...parentModel, generate: route },
    tools: [lookup, refund],
    extensions: [subagentsExtension({ agents, builtin, store }), ...extensions],
    ...options,
    transport: { emit: (event) => events.push(event), ...options.transport },
  });
  onTestFinished(() => agent.close());
  const command = (args) => agent.commands.find(({ name }) => name === 'agent').run(args);
  return { agent, lookup, refund, parentModel, childModel, events, command };
}
