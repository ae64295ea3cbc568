import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, silentLogger, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPolicy, inMemoryLimitStore } from '@reins/policy';
import { onTestFinished } from 'vitest';

export const DAY = 86_400_000;
const parameters = { type: 'object' };

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const policyOf = (rules, options) => createPolicy({ rules, store: inMemoryLimitStore(), ...options });

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-policy-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An agent with a read and a write. What no rule stops runs, and an approval suspends the turn. */
export function desk(extensions, { script = [], refund, tools = [], ...options } = {}) {
  const [paid, events, logged] = [[], [], []];
  const log = (message, fields) => logged.push(`${message} ${fields?.error?.message ?? fields?.error ?? ''}`.trim());
  const llmClient = scriptedClient(script);
  const agent = new Agent({
    llmClient,
    tools: [
      tool({ name: 'get_order', description: 'Reads.', parameters, execute: ({ id }) => ({ id, items: [2, 1] }) }),
      tool({
        name: 'refund',
        description: 'Pays.',
        parameters,
        sideEffect: true,
        execute: ({ amount }) => void paid.push(amount),
        ...refund,
      }),
      ...tools,
    ],
    authorize: () => true,
    extensions: [extensions].flat(),
    transport: { confirmTool: () => 'defer', emit: (event) => events.push(event) },
    logger: { ...silentLogger, warn: log, error: log },
    ...options,
  });
  onTestFinished(() => agent.close());
  const call = (name, args = {}) => agent.callTool(name, args, { context: { user: 'clerk' } });
  return {
    agent,
    llmClient,
    paid,
    events,
    logged,
    call,
    refund: (amount, more) => call('refund', { amount, ...more }),
    answer: ({ pendingApprovals: [{ callId }] }, decision) => agent.resume({ decisions: { [callId]: decision } }),
  };
}

/** The reason of a run's first denial. */
export const denial = ({ denials }) => denials[0]?.reason;
