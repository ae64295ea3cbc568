import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, inMemorySessionStore, textOf } from '@reins/core';
import { extensionContract, scriptedClient } from '@reins/core/testing';
import { createPermissionEngine, createPlanSession, planExtension } from '@reins/permissions';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from './support.ts';

const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
const save = (content) => call('plan_save', { content });
const idsIn = ({ messages }) =>
  [...JSON.stringify(messages).matchAll(/draft_id\\":\\"(\w+)/g)].map((match) => match[1]);
const finalize =
  (position = -1) =>
  (request) =>
    call('plan_finalize', { draft_id: idsIn(request).at(position) });
const lastResult = (request) => textOf(request.messages.at(-1).content);
const toolNames = (request) => request.tools.map(({ name }) => name);

function setUp(script, { root = folderWith(), mode = 'workspace-write', answer = true, filesystem, ...options } = {}) {
  const llmClient = scriptedClient(script);
  const plan = createPlanSession({ root });
  const confirmTool = vi.fn(() => answer);
  const deploy = vi.fn(() => 'Deployed.');
  const parameters = { type: 'object' };
  const agent = new Agent({
    llmClient,
    root,
    permissionEngine: createPermissionEngine({ root, mode }),
    transport: { confirmTool },
    tools: [
      { name: 'deploy', description: 'Deploys.', parameters, sideEffect: true, execute: deploy },
      {
        name: 'delegate',
        description: 'Delegates.',
        parameters,
        execute: (_, { spawn }) => spawn({ name: 'child', input: 'Go' }),
      },
    ],
    extensions: [planExtension(plan, { filesystem })],
    ...options,
  });
  onTestFinished(() => agent.close());
  const command = (args = '') => agent.commands.find(({ name }) => name === 'plan').run(args);
  return { agent, plan, root, confirmTool, deploy, command, requests: llmClient.requests };
}

test('outside plan mode there are no plan tools, no guidance and no files', async () => {
  const { agent, requests, root } = setUp(['Hello.']);
  await agent.run('Hi');
  expect(toolNames(requests[0])).toEqual(['deploy', 'delegate']);
  expect(JSON.stringify(requests[0])).not.toContain('plan');
  expect(readdirSync(root)).toEqual([]);
});

test.each([
  ['/plan', ({ command }) => command()],
  ['the plan session, before the agent starts', ({ plan }) => plan.enter()],
  ['the plan session, later', ({ plan, agent }) => agent.load().then(() => plan.enter())],
  ['setPermissionMode, before the agent starts', ({ agent }) => agent.setPermissionMode('plan')],
  ['setPermissionMode, later', ({ agent }) => agent.load().then(() => agent.setPermissionMode('plan'))],
])('entered by %s, it holds writes back until the plan is approved', async (_way, enter) => {
  const world = setUp([call('deploy'), save('1. Deploy'), finalize(), call('deploy'), 'Done.'], {
    mode: 'full-access',
  });
  const { agent, requests, root, plan } = world;
  await enter(world);
  const result = await agent.run('Ship it');

  expect(result).toMatchObject({ status: 'completed', denials: [{ name: 'deploy' }] });
  expect(JSON.stringify(requests[0].messages)).toContain('You are in plan mode');
  expect(toolNames(requests[0])).toEqual(expect.arrayContaining(['plan_save', 'plan_finalize']));
  expect(toolNames(requests[3])).not.toContain('plan_save');
  expect(world.confirmTool.mock.calls).toMatchObject([[{ name: 'plan_finalize', preview: { text: '1. Deploy' } }]]);
  expect(world.deploy).toHaveBeenCalledOnce();
  expect(readFileSync(join(root, '.reins/plan.md'), 'utf8')).toBe('1. Deploy');
  expect([agent.permissionMode, plan.active, plan.draft.content]).toEqual(['full-access', false, '1. Deploy']);
});

test('a stale draft is refused before anybody is asked, and is kept in the history', async () => {
  const { agent, command, requests, confirmTool, root } = setUp([save('First'), save('Second'), finalize(0), 'Hm.']);
  await command();
  await agent.run('Plan');
  expect(lastResult(requests[3])).toContain('stale');
  expect(confirmTool).not.toHaveBeenCalled();
  const history = join(root, '.reins/plan-history');
  expect(readdirSync(history).map((name) => readFileSync(join(history, name), 'utf8'))).toEqual(['First']);
  expect(await command('show')).toBe('Second');
});

test('a refusal resumes planning, even if the host authorizes everything', async () => {
  const { agent, command } = setUp([save('Plan'), finalize(), 'What should change?'], {
    answer: false,
    authorize: () => true,
    mode: 'read-only',
  });
  await command();
  await agent.run('Plan');
  expect(agent.permissionMode).toBe('plan');
  expect(await command('exit')).toContain('read-only');
  expect(agent.permissionMode).toBe('read-only');
});

test('a sub-agent is bound too, and gets no plan tools', async () => {
  const { agent, command, deploy, requests } = setUp([call('delegate'), call('deploy'), 'Refused.', 'Done.']);
  await command();
  await agent.run('Go');
  expect(toolNames(requests[1])).not.toContain('plan_save');
  expect(lastResult(requests[2])).toContain('plan mode');
  expect(deploy).not.toHaveBeenCalled();
});

test('a deferred approval resumes in another agent, and ends in the mode that one was given', async () => {
  const shared = { root: folderWith(), sessionStore: inMemorySessionStore(), sessionId: 's' };
  const first = setUp([save('Plan'), finalize()], { ...shared, answer: 'defer', mode: 'full-access' });
  first.agent.setPermissionMode('plan');
  const { pendingApprovals } = await first.agent.run('Plan');
  await first.agent.close();

  const second = setUp(['Starting.'], shared);
  await second.agent.load();
  expect(second.agent.permissionMode).toBe('plan');
  await second.agent.resume({ decisions: { [pendingApprovals[0].callId]: true } });
  expect(second.agent.permissionMode).toBe('workspace-write');
  await second.agent.close();

  const third = setUp([], shared);
  await third.agent.load();
  expect(third.agent.permissionMode).toBe('workspace-write');
});

test.each([
  ['a change of mode between turns', (agent) => agent.setPermissionMode('plan'), 'plan'],
  ['clear()', (agent) => agent.commands[0].run('').then(() => agent.clear()), 'plan'],
  [
    'leaving by a change of mode',
    (agent) => agent.commands[0].run('').then(() => agent.setPermissionMode('read-only')),
    'read-only',
  ],
])('the journal follows %s', async (_what, act, expected) => {
  const shared = { sessionStore: inMemorySessionStore(), sessionId: 's' };
  const first = setUp([], shared);
  await first.agent.load();
  await act(first.agent);
  await first.agent.close();
  const { agent } = setUp([], shared);
  await agent.load();
  expect(agent.permissionMode).toBe(expected);
});

test('a plan that began in read-only mode ends in it, also after the session is reopened', async () => {
  const shared = { sessionStore: inMemorySessionStore(), sessionId: 's' };
  const first = setUp([], shared);
  await first.agent.load();
  first.agent.setPermissionMode('read-only');
  await first.command();
  await first.agent.close();
  const { agent, command } = setUp([], shared);
  await command('exit');
  expect(agent.permissionMode).toBe('read-only');
});

test('opens state version 1', async () => {
  const state = JSON.parse(readFileSync(new URL('fixtures/plan-state-v1.json', import.meta.url), 'utf8'));
  const shared = { sessionStore: inMemorySessionStore(), sessionId: 's' };
  const seed = { name: 'plan', start: (session) => session.setState('plan', state) };
  await setUp([], { ...shared, extensions: [seed] }).agent.load();
  const { agent, plan } = setUp([], shared);
  await agent.load();
  expect([plan.active, plan.draft]).toEqual([true, state.draft]);
});

test('opens state version 1 of a plan that began in read-only mode', async () => {
  const state = JSON.parse(readFileSync(new URL('fixtures/plan-state-v1-read-only.json', import.meta.url), 'utf8'));
  const shared = { sessionStore: inMemorySessionStore(), sessionId: 's' };
  const seed = { name: 'plan', start: (session) => session.setState('plan', state) };
  await setUp([], { ...shared, extensions: [seed] }).agent.load();
  const { agent, command } = setUp([], { ...shared, mode: 'full-access' });
  await command('exit');
  expect(agent.permissionMode).toBe('read-only');
});

test('with an injected disk, the local one is left alone', async () => {
  const files = new Map();
  const filesystem = {
    read: async (path) => files.get(path) ?? Promise.reject(Object.assign(new Error('missing'), { code: 'ENOENT' })),
    write: async (path, data) => void files.set(path, data),
  };
  const { agent, command, root } = setUp([save('One'), save('Two'), 'Saved.'], { filesystem });
  await command();
  await agent.run('Plan');
  expect([...files.values()]).toEqual(['Two', 'One']);
  expect(existsSync(join(root, '.reins'))).toBe(false);
});

test.each(['.reins', '.reins/plan.md'])('a link at %s does not steer the plan elsewhere', async (link) => {
  const outside = folderWith({ 'plan.md': 'Private' });
  const root = folderWith({ [link]: `-> ${link === '.reins' ? outside : join(outside, 'plan.md')}` });
  const { agent, command, requests } = setUp([save('Plan'), 'Failed.'], { root });
  await command();
  await agent.run('Plan');
  expect(lastResult(requests[1])).toContain('symbolic link');
  expect(readFileSync(join(outside, 'plan.md'), 'utf8')).toBe('Private');
});

test('without an engine, plan mode says so and nothing runs', async () => {
  const { agent, plan, command } = setUp([], { permissionEngine: undefined });
  await expect(command()).rejects.toThrow('needs a permission engine');
  expect([plan.active, agent.permissionMode]).toEqual([false, undefined]);
});

test('quick changes of mode are not undone by a journal that lags behind them', async () => {
  const shared = { sessionStore: inMemorySessionStore(), sessionId: 's' };
  const { agent, command } = setUp(['One.', 'Two.'], shared);
  await command();
  agent.setPermissionMode('read-only');
  expect(await agent.run('Go')).toMatchObject({ status: 'completed' });
  expect(agent.permissionMode).toBe('read-only');
  agent.setPermissionMode('plan');
  agent.setPermissionMode('full-access');
  expect(await agent.run('Go')).toMatchObject({ status: 'completed' });
  expect(agent.permissionMode).toBe('full-access');
});

test("a plan session with no root of its own uses the agent's", async () => {
  const plan = createPlanSession();
  const { agent, root } = setUp([save('# Plan'), 'Saved.'], { extensions: [planExtension(plan)] });
  await plan.enter();
  await agent.run('Plan it');
  expect(readFileSync(join(root, '.reins/plan.md'), 'utf8')).toBe('# Plan');
});

test.each(extensionContract(() => planExtension(createPlanSession({ root: folderWith() }))))(
  'the extension $name',
  ({ run }) => run(),
);
