import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inMemorySessionStore } from '@reins/core';
import { expect, test, vi } from 'vitest';
import { agentOn, calling, callOnce, connected, eventually, manage, scratchFolder, stdioPeer } from './support.ts';

const statesOf = (manager) => Object.fromEntries(manager.status().map(({ name, state }) => [name, state]));
const toolNames = ({ tools }) => tools.map(({ name }) => name);
/** A zombie has ended, though it can still be signalled. */
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());

function gatedPeer(settings = {}) {
  const gate = join(scratchFolder(), 'gate');
  return { ...stdioPeer({ gate }, settings), open: () => writeFileSync(gate, '') };
}

test('dead and slow servers hold up no turn, are reported once, and a late one joins', async () => {
  const late = gatedPeer();
  const manager = manage(
    { late: late.config, absent: { command: '/no/such/program' }, good: stdioPeer().config },
    { startupWaitMs: 50 },
  );
  await eventually(() => expect(statesOf(manager)).toEqual({ late: 'connecting', absent: 'failed', good: 'ready' }));
  const { agent, eventsOf, requests } = agentOn(manager, ['One.', 'Two.']);
  await agent.run('Hi');
  late.open();
  await manager.ready();
  await agent.run('Hi');
  expect(requests.map(toolNames)).toEqual([['mcp_good_act'], ['mcp_late_act', 'mcp_good_act']]);
  expect(requests.map(({ system }) => system)).toEqual(['', '']);
  expect(eventsOf('notice').map(({ message }) => message)).toEqual([
    expect.stringContaining('late is still starting'),
    expect.stringContaining('/no/such/program was not found'),
  ]);
});

test('the first turn waits for a server, and the wait can be cancelled', async () => {
  const slow = gatedPeer();
  const { agent, requests } = agentOn(manage({ slow: slow.config }, { startupWaitMs: 600_000 }), ['Hello.']);
  expect(await agent.run('Hi', { signal: AbortSignal.timeout(20) })).toMatchObject({ modelCalls: 0 });
  const running = agent.run('Hi');
  slow.open();
  await running;
  expect(toolNames(requests[0])).toEqual(['mcp_slow_act']);
});

test('a turn waits for a required server, and fails without it', async () => {
  const slow = await callOnce(
    manage({ s: stdioPeer({}, { required: true }).config }, { startupWaitMs: 0 }),
    'mcp_s_act',
  );
  expect(slow.outcome).toBe('ok');
  const { result } = await callOnce(manage({ s: { command: '/no/such/program', required: true } }), 'mcp_s_act');
  expect(result).toMatchObject({ status: 'failed', reason: 'mcp_server_unavailable', modelCalls: 0 });
});

test('an approval given to a new manager waits for its tool, and for no other server', async () => {
  const peer = stdioPeer();
  const session = { sessionStore: inMemorySessionStore(), sessionId: 'one' };
  const { result } = await callOnce(
    await connected({ s: peer.config }),
    'mcp_s_act',
    {},
    { ...session, transport: { confirmTool: () => 'defer' } },
  );
  const { agent } = agentOn(
    manage({ s: peer.config, stuck: gatedPeer({ timeout: 600 }).config }, { startupWaitMs: 0 }),
    ['Done.'],
    session,
  );
  await agent.resume({ decisions: { [result.pendingApprovals[0].callId]: true } });
  expect(peer.count('tools/call')).toBe(1);
});

test("so does an approval of a sub-agent's call", async () => {
  const peer = stdioPeer();
  const execute = async (_args, { spawn }) => (await spawn({ name: 'clerk', input: 'Act' })).output;
  const tools = [{ name: 'delegate', description: 'Delegates.', parameters: { type: 'object' }, execute }];
  const session = { sessionStore: inMemorySessionStore(), sessionId: 'one', tools };
  const first = agentOn(await connected({ s: peer.config }), [calling('delegate'), calling('mcp_s_act')], {
    ...session,
    transport: { confirmTool: () => 'defer' },
  });
  const { pendingApprovals } = await first.agent.run('Go');
  const frozen = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/journal-state-v1.json'), 'utf8'));
  expect(await session.sessionStore.read('one')).toContainEqual(expect.objectContaining(frozen));
  const manager = manage({ s: peer.config, stuck: gatedPeer({ timeout: 600 }).config }, { startupWaitMs: 0 });
  const { agent } = agentOn(manager, ['Acted.', 'Done.'], session);
  await agent.resume({ decisions: { [pendingApprovals[0].callId]: true } });
  expect(peer.count('tools/call')).toBe(1);
});

test('a server that never starts fails at its timeout', async () => {
  const manager = await connected({ s: stdioPeer({ hang: 'start' }, { timeout: 0.1 }).config });
  expect(manager.status()).toMatchObject([{ state: 'failed', error: expect.stringContaining('within 0.1 s') }]);
});

test.each(['start', 'exit'])(
  'close ends a server behind a wrapper that ignores TERM and hangs at its %s',
  async (hang) => {
    const { config, pids, count } = stdioPeer({ hang });
    const manager = manage({
      s: { command: '/bin/sh', args: ['-c', '"$@"; true', 'sh', config.command, ...config.args] },
    });
    await eventually(() => expect(count('initialize')).toBe(1));
    expect(pids().map(isRunning)).toEqual([true]);
    await manager.close();
    expect(pids().map(isRunning)).toEqual([false]);
    expect([statesOf(manager), manager.tools()]).toEqual([{ s: 'closed' }, []]);
  },
);

test('a manager closed at once starts nothing', async () => {
  const peer = stdioPeer();
  const manager = manage({ s: peer.config });
  await manager.close();
  await manager.ready();
  expect([peer.pids(), manager.status()]).toEqual([[], []]);
});

test('agents share one process and one reading of the registry, and closing one leaves it to the rest', async () => {
  const peer = stdioPeer();
  const listServers = vi.fn(async () => ({ s: { command: 'overridden' }, off: { command: 'x', disabled: true } }));
  const manager = await connected({ s: peer.config }, { registry: { listServers } });
  const first = agentOn(manager, ['Hi.']).agent;
  await first.run('Hi');
  await first.close();
  const results = await Promise.all(Array.from({ length: 20 }, () => callOnce(manager, 'mcp_s_act')));
  expect(results.filter(({ outcome }) => outcome === 'ok')).toHaveLength(20);
  expect([peer.pids().length, listServers.mock.calls.length]).toEqual([1, 1]);
  expect(statesOf(manager)).toEqual({ s: 'ready', off: 'disabled' });
});

test('a tool that a call adds is offered in the next step', async () => {
  const { agent, requests } = agentOn(await connected({ s: stdioPeer().config }), [
    calling('mcp_s_act', { addTool: 'more' }),
    'Done.',
  ]);
  await agent.run('Go');
  expect(requests.map(toolNames)).toEqual([['mcp_s_act'], ['mcp_s_act', 'mcp_s_more']]);
});

test('/mcp shows servers and tools, and reconnects', async () => {
  const peer = stdioPeer({ tools: [{ name: 'act', description: 'Acts.\n\u001b[2JTwice.' }] });
  const { command } = agentOn(await connected({ 'my server': peer.config, bad: {} }), []);
  expect(await command('')).toBe('my server: ready, 1 tool\nbad: failed, 0 tools\n  It needs a "command" or a "url".');
  expect(await command('tools my server')).toBe('mcp_my_server_act (write, asks): Acts. [2JTwice.');
  expect(await command('reconnect my server')).toBe('my server: ready, 1 tool');
  expect(peer.pids().map(isRunning)).toEqual([false, true]);
  expect(await command('reconnect other')).toContain('Configured: my server, bad');
  expect(await command('login my server')).toContain('has no login');
  expect(await command('login')).toContain('Usage');
});

test('with no server the SDK is never loaded, and after close the process exits by itself', () => {
  const script = `import { registerHooks } from 'node:module';
    let loaded = false;
    registerHooks({ resolve: (name, context, next) => ((loaded ||= name.startsWith('@modelcontextprotocol')), next(name, context)) });
    const { createMcpManager } = await import('@reins/mcp');
    for (const servers of [{}, { s: JSON.parse(process.argv[1]) }]) {
      const manager = createMcpManager({ servers });
      await manager.prepareTurn();
      await manager.ready();
      await manager.close();
      console.log(loaded);
    }`;
  const args = ['--conditions=reins-source', '--input-type=module', '-e', script, JSON.stringify(stdioPeer().config)];
  expect(execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: 'utf8', timeout: 50_000 })).toBe(
    'false\ntrue\n',
  );
});
