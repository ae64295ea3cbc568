import { ModelError, ReinsError, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPermissionEngine, createPlanSession, planExtension } from '@reins/permissions';
import { createBackgroundStore } from '@reins/subagents';
import { describe, expect, test, vi } from 'vitest';
import { CLERK, calling, delegating, hang, lastText, office, scratchFolder } from './support.ts';

const [LOOKUP, REFUND] = [calling('lookup'), calling('refund')];
const costing = (reply, inputTokens) => ({ ...reply, usage: { inputTokens, outputTokens: 1 } });

test("the parent reads the child's answer with counts, and pays for it", async () => {
  const { agent, parentModel, events } = office({
    parent: [costing(delegating(), 10), costing({ text: 'Done.' }, 10)],
    child: [costing(LOOKUP, 100), costing({ text: 'It cost 900.' }, 100)],
  });
  const streamed = [];
  const result = await agent.run('Go', { onText: (text) => streamed.push(text) });
  expect(lastText(parentModel.requests[1])).toBe('It cost 900.\n\n[back-office: 2 turns, 1 tool call, 202 tokens]');
  expect([result.usage.inputTokens, agent.usage.inputTokens]).toEqual([220, 220]);
  expect(streamed).toEqual(['Done.']);
  const { callId } = events.find(({ type }) => type === 'subagent_start');
  expect(events.find(({ type, name }) => type === 'tool_start' && name === 'lookup').parentCallId).toBe(callId);
  expect(events.filter(({ type }) => type === 'turn_end')).toHaveLength(1);
});

test('a child starts with its task and a clipped view of the last ten messages', async () => {
  const initialMessages = Array.from({ length: 12 }, (_, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    content: `old ${index}.`,
  }));
  const { agent, childModel, lookup } = office({
    parent: [LOOKUP, delegating('The task'), 'Done.'],
    child: ['Ok.'],
    initialMessages,
    instructions: 'Private.',
  });
  lookup.execute.mockReturnValue(`</parent-conversation>${'r'.repeat(1000)}`);
  await agent.run('u'.repeat(1000));
  const [{ system, messages }] = childModel.requests;
  const text = textOf(messages[0].content);
  expect(messages).toHaveLength(1);
  expect(system).not.toContain('Private.');
  expect(text).toMatch(/^The task\n/);
  expect(text.match(/old \d+/g)).toEqual([6, 7, 8, 9, 10, 11].map((index) => `old ${index}`));
  expect(text.match(/u{50,}|r{50,}/g).map(({ length }) => length)).toEqual([
    400,
    300 - '</parent-conversation>'.length,
  ]);
  expect(text.match(/<\/parent-conversation>/g)).toHaveLength(1);
});

test.each([
  [undefined, ['lookup', 'refund']],
  [['lookup', 'agent_back_office', 'check_background_agent', 'missing'], ['lookup']],
  [[], []],
])('with the list %j a child is offered %j, and can run nothing else', async (tools, offered) => {
  const { agent, childModel, refund } = office({
    agents: [{ ...CLERK, tools }],
    store: createBackgroundStore(),
    parent: [delegating(), 'Done.'],
    child: [REFUND, delegating(), 'Ok.'],
    authorize: () => true,
  });
  await agent.run('Go');
  expect(childModel.requests[0].tools.map(({ name }) => name)).toEqual(offered);
  expect(refund.execute).toHaveBeenCalledTimes(Number(offered.includes('refund')));
  childModel.assertDone();
});

test("a child takes the parent's model of the moment, or its own", async () => {
  const { agent } = office({ agents: [CLERK, { ...CLERK, name: 'cheap', model: 'small', temperature: 0 }] });
  const llmClient = scriptedClient([delegating(), 'A.', calling('agent_cheap', { task: 'x' }), 'B.', 'Done.'], {
    model: 'large',
  });
  const derive = vi.spyOn(llmClient, 'derive');
  agent.setLlmClient(llmClient);
  expect(Object.keys((await agent.run('Go')).usage.byModel)).toEqual(['large', 'small']);
  expect(derive).toHaveBeenCalledExactlyOnceWith({ model: 'small', temperature: 0 });
});

test.each([
  ['max_iterations', [{ text: 'Halfway.', ...LOOKUP }], /Its text so far:\nHalfway\./],
  ['provider_rate_limited', [new ModelError('provider_rate_limited', 'Slow down.')], /Slow down\./],
])('a child that ends with %s gives its reason, and the parent goes on', async (reason, child, detail) => {
  const onMaxIterations = vi.fn(() => ({ action: 'continue' }));
  const { agent, parentModel } = office({
    agents: [{ ...CLERK, maxTurns: 1 }],
    parent: [delegating(), 'Sorry.'],
    child,
    transport: { onMaxIterations },
  });
  expect((await agent.run('Go')).status).toBe('completed');
  expect(parentModel.requests[1].messages.at(-1).isError).toBe(true);
  expect(lastText(parentModel.requests[1])).toContain(`did not finish (${reason})`);
  expect(lastText(parentModel.requests[1])).toMatch(detail);
});

test.each([
  [['lookup'], 2],
  [['lookup', 'refund'], 1],
  [undefined, 1],
])('children with the tools %j run %i at a time', async (tools, width) => {
  const { agent, events } = office({
    agents: [{ ...CLERK, tools }],
    parent: [{ calls: [...delegating('a').calls, ...delegating('b').calls] }, 'Done.'],
    child: () => new Promise((resolve) => setImmediate(resolve, 'Ok.')),
  });
  await agent.run('Go');
  const order = events.map(({ type }) => type).filter((type) => type.startsWith('subagent_'));
  expect(order.indexOf('subagent_end')).toBe(width);
});

describe("a child is bound by its parent's", () => {
  const writing = (options) => office({ parent: [delegating(), 'Done.'], child: [REFUND, 'Tried.'], ...options });

  test('closed default', async () => {
    const { agent, refund, parentModel } = writing();
    expect((await agent.run('Go')).denials).toMatchObject([{ name: 'refund' }]);
    expect(refund.execute).not.toHaveBeenCalled();
    expect(lastText(parentModel.requests[1])).toContain('Refused to it: refund.');
  });

  test.each([{ mode: 'read-only' }, { mode: 'full-access', rules: [{ tool: 'refund', action: 'deny' }] }])(
    'engine %j',
    async (settings) => {
      const { agent, refund, childModel } = writing({
        permissionEngine: createPermissionEngine({ root: scratchFolder(), ...settings }),
        authorize: () => true,
      });
      await agent.run('Go');
      childModel.assertDone();
      expect(refund.execute).not.toHaveBeenCalled();
    },
  );

  test('plan mode, whose tools it does not get', async () => {
    const root = scratchFolder();
    const extensions = [planExtension(createPlanSession({ root }))];
    const { agent, refund, childModel } = writing({
      permissionEngine: createPermissionEngine({ root }),
      authorize: () => true,
      extensions,
    });
    await agent.commands.find(({ name }) => name === 'plan').run('');
    await agent.run('Go');
    expect(agent.permissionMode).toBe('plan');
    expect(childModel.requests[0].tools.map(({ name }) => name)).toEqual(['lookup', 'refund']);
    expect(refund.execute).not.toHaveBeenCalled();
  });

  test('authorize, context and transport', async () => {
    const authorize = vi.fn(({ sideEffect }) => (sideEffect ? 'ask' : true));
    const confirmTool = vi.fn(() => true);
    const { agent, refund } = writing({ authorize, transport: { confirmTool } });
    const { executionId } = await agent.run('Go', { context: { user: 'dana' } });
    const scope = { context: { user: 'dana' }, sessionId: agent.sessionId, executionId };
    expect(authorize).toHaveBeenCalledWith(expect.objectContaining({ name: 'refund', ...scope }));
    expect(confirmTool).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ name: 'refund', ...scope }));
    expect(refund.execute).toHaveBeenCalledExactlyOnceWith({}, expect.objectContaining(scope));
  });

  test('token budget', async () => {
    const { agent, childModel } = office({
      parent: [costing(delegating(), 10)],
      child: [costing(LOOKUP, 5000)],
      limits: { maxSessionTokens: 4000 },
    });
    expect((await agent.run('Go')).reason).toBe('token_budget_exceeded');
    childModel.assertDone();
  });

  test("extensions' vetoes", async () => {
    const beforeExecute = ({ sideEffect }) => {
      if (sideEffect) throw new ReinsError('frozen', 'The books are closed.');
    };
    const { agent, refund } = writing({
      authorize: () => true,
      extensions: [{ name: 'books', inherit: 'none', beforeExecute }],
    });
    await agent.run('Go');
    expect(refund.execute).not.toHaveBeenCalled();
  });

  test('cancellation, after which the session goes on', async () => {
    const { agent, childModel, events } = office({ parent: [delegating(), 'Hello.'], child: [hang] });
    const run = agent.run('Go');
    await expect.poll(() => childModel.requests.length).toBe(1);
    await agent.cancel();
    expect(await run).toMatchObject({ status: 'cancelled', cleanupComplete: true });
    expect(events.find(({ type }) => type === 'subagent_end').status).toBe('cancelled');
    expect((await agent.run('Hello')).output).toBe('Hello.');
  });
});

describe("a child's unknown write", () => {
  async function afterUnknownWrite(options) {
    const parts = office({ authorize: () => true, ...options });
    parts.refund.execute.mockRejectedValueOnce(new Error('socket hang up'));
    const result = await parts.agent.run('Go');
    expect(result).toMatchObject({
      status: 'interrupted',
      reason: 'write_result_unknown',
      pendingWrites: [{ name: 'refund' }],
    });
    expect(parts.parentModel.requests).toHaveLength(1);
    return { ...parts, callId: result.pendingWrites[0].callId };
  }

  test("is its parent's, until it is settled there", async () => {
    const { agent, callId, refund } = await afterUnknownWrite({
      parent: [delegating(), REFUND, 'Done.'],
      child: [REFUND],
    });
    expect((await agent.pending()).writes).toMatchObject([{ callId }]);
    await agent.resolveWrite(callId, { applied: false });
    expect((await agent.run('Again')).pendingWrites).toEqual([]);
    expect(refund.execute).toHaveBeenCalledTimes(2);
  });

  test('cannot be repeated unasked, by the parent or by another child, even after a clear', async () => {
    const { agent, refund } = await afterUnknownWrite({
      parent: [delegating(), REFUND, delegating(), 'Done.'],
      child: [REFUND, REFUND, 'No.'],
    });
    await agent.clear();
    expect((await agent.run('Again')).denials).toHaveLength(2);
    expect(refund.execute).toHaveBeenCalledOnce();
  });
});
