import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { silentLogger } from '@reins/core';
import { createBackgroundStore } from '@reins/subagents';
import { describe, expect, test, vi } from 'vitest';
import { calling, delegating, hang, lastText, office, scratchFolder } from './support.ts';

const FIXTURE = readFileSync(join(import.meta.dirname, 'fixtures', 'background-tasks-v1.json'), 'utf8');
const LAUNCH = delegating('Count the orders', { run_in_background: true });
const idIn = (text) => /\b[0-9a-f]{8}\b/.exec(text)[0];
const onLaunched = (tool, args) => (request) => calling(tool, { agent_id: idIn(lastText(request)), ...args });
const WAIT = onLaunched('check_background_agent', { wait_seconds: 99_999 });

function withStore(options, storeOptions) {
  const store = createBackgroundStore(storeOptions);
  const statuses = async () => (await store.list()).map(({ status }) => status);
  return { ...office({ store, ...options }), store, statuses };
}

function fileWith(text) {
  const path = join(scratchFolder(), 'background_tasks.json');
  writeFileSync(path, text);
  return path;
}

test("a task outlives the turn, and its end is news for the parent's next request only", async () => {
  const answer = Promise.withResolvers();
  const { agent, parentModel, events, statuses } = withStore({
    parent: [LAUNCH, 'Started.', 'Twelve.'],
    child: [() => answer.promise],
  });
  const { usage } = await agent.run('Go');
  expect(await statuses()).toEqual(['running']);
  answer.resolve({ text: 'There are 12.', usage: { inputTokens: 1000, outputTokens: 1 } });
  await expect.poll(() => events.some(({ type }) => type === 'notice')).toBe(true);
  expect(parentModel.requests).toHaveLength(2);
  expect(agent.usage.inputTokens).toBe(usage.inputTokens + 1000);
  await agent.run('Well?');
  expect(JSON.stringify(parentModel.requests[2])).toMatch(/background-agent-report.*completed.*There are 12\./);
});

test('a wait gives the result, with no notice to repeat it', async () => {
  const answer = Promise.withResolvers();
  const emit = ({ type, name }) =>
    type === 'tool_start' && name === 'check_background_agent' && setImmediate(answer.resolve, 'There are 12.');
  const { agent, parentModel } = withStore({
    parent: [LAUNCH, WAIT, 'Twelve.'],
    child: [() => answer.promise],
    transport: { emit },
  });
  await agent.run('Go');
  expect(lastText(parentModel.requests[2])).toMatch(/completed, 1 turn.*\n\nThere are 12\.$/);
});

test('a wait ends with its time, or with the turn, and the task goes on', async () => {
  const { agent, parentModel, events, statuses } = withStore({
    parent: [
      LAUNCH,
      onLaunched('check_background_agent', { wait_seconds: 0.01 }),
      calling('check_background_agent'),
      WAIT,
    ],
    child: [hang],
  });
  const run = agent.run('Go');
  await expect.poll(() => events.filter(({ type }) => type === 'tool_start').length).toBe(4);
  await agent.cancel();
  expect(await run).toMatchObject({ status: 'cancelled', cleanupComplete: true });
  expect(lastText(parentModel.requests[2])).toContain('running');
  expect(lastText(parentModel.requests[3])).toMatch(/running +back-office .*Count the orders/);
  expect(await statuses()).toEqual(['running']);
});

test("it has the parent's gate and context, and nobody to ask", async () => {
  const confirmTool = vi.fn(() => true);
  const { agent, lookup, refund } = withStore({
    parent: [LAUNCH, WAIT, 'Done.'],
    child: [calling('lookup'), calling('refund'), 'Tried.'],
    authorize: ({ context, sideEffect }) => context.user === 'dana' && (sideEffect ? 'ask' : true),
    transport: { confirmTool },
  });
  await agent.run('Go', { context: { user: 'dana' } });
  expect(lookup.execute).toHaveBeenCalledOnce();
  expect(refund.execute).not.toHaveBeenCalled();
  expect(confirmTool).not.toHaveBeenCalled();
});

test("its unknown write becomes its parent's", async () => {
  const { agent, refund, command, store, statuses } = withStore({ child: [calling('refund')], authorize: () => true });
  refund.execute.mockRejectedValue(new Error('socket hang up'));
  await command('bg back-office Refund 7');
  await expect.poll(statuses).toEqual(['failed']);
  expect(await store.list()).toMatchObject([{ incompleteReason: 'write_result_unknown' }]);
  expect((await agent.pending()).writes).toMatchObject([{ name: 'refund' }]);
});

test('the model can cancel one, and so does closing the agent', async () => {
  const { agent, parentModel, statuses } = withStore({
    parent: [LAUNCH, onLaunched('cancel_background_agent'), LAUNCH, 'Done.'],
    child: hang,
  });
  await agent.run('Go');
  expect(JSON.stringify(parentModel.requests[2].messages)).toContain('(back-office): cancelled');
  expect(await statuses()).toEqual(['cancelled', 'running']);
  await agent.close();
  expect(await statuses()).toEqual(['cancelled', 'cancelled']);
});

test.each([
  [undefined, 6],
  [2, 2],
  [null, 8],
])('with maxConcurrent %s, %i of eight launches start', async (maxConcurrent, started) => {
  const calls = Array.from(
    { length: 8 },
    (_, index) => delegating(`Task ${index}`, { run_in_background: true }).calls[0],
  );
  const { agent, parentModel, statuses } = withStore({ parent: [{ calls }, 'Done.'], child: hang }, { maxConcurrent });
  await agent.run('Go');
  expect(await statuses()).toEqual(Array(started).fill('running'));
  expect(parentModel.requests[1].messages.filter(({ isError }) => isError)).toHaveLength(8 - started);
});

test('a clear drops notices, also of tasks that end later', async () => {
  const answer = Promise.withResolvers();
  const { agent, command, parentModel, events } = withStore({
    parent: ['Hello.'],
    child: ['Early.', () => answer.promise],
  });
  const ended = () => events.filter(({ type }) => type === 'notice').length;
  await command('bg back-office One');
  await command('bg back-office Two');
  await expect.poll(ended).toBe(1);
  await agent.clear();
  answer.resolve('Late.');
  await expect.poll(ended).toBe(2);
  await agent.run('Hello');
  expect(JSON.stringify(parentModel.requests[0].messages)).not.toMatch(/Early|Late/);
});

test("agents that share a store share its cap, and see none of each other's tasks", async () => {
  const first = withStore({ child: hang }, { maxConcurrent: 1 });
  const agent_id = idIn(await first.command('bg back-office Private'));
  const calls = ['check_background_agent', 'cancel_background_agent'].map((name) => ({
    name,
    arguments: { agent_id },
  }));
  const second = office({ store: first.store, parent: [{ calls }, 'Done.'] });
  await second.agent.run('Go');
  expect(second.parentModel.requests[1].messages.slice(-2)).toMatchObject([{ isError: true }, { isError: true }]);
  expect(await second.command('bg')).toContain('no background tasks');
  expect(await second.command('bg back-office Mine')).toContain('limit of 1');
  await second.agent.close();
  expect(await first.statuses()).toEqual(['running']);
});

test('/agent lists, launches, follows, cancels and deletes', async () => {
  const { command } = withStore({ child: [calling('lookup'), hang] });
  expect(await command('list')).toBe('back-office: Does paperwork.\n  tools: all');
  expect(await command('bg nobody Hello')).toContain('no sub-agent nobody');
  expect(await command('bg back-office')).toContain('Say what');
  const id = idIn(await command('bg back-office Count the orders'));
  await expect.poll(() => command(`logs ${id}`)).toBe('calls lookup {}\nlookup ok: Order 7 cost 900.');
  expect(await command('dashboard')).toMatch(
    /^1 running \(at most 6 at once\)\n.*Count the orders\n {2}1 turn, 1 tool call/,
  );
  expect(await command(`delete ${id}`)).toContain('still running');
  expect(await command(`cancel ${id}`)).toBe(`Cancelled ${id}.`);
  expect(await command(`result ${id}`)).toMatch(/cancelled.*Its text so far:\nSo far/s);
  expect(await command(`delete ${id}`)).toBe(`Deleted ${id}.`);
  expect(await command(`result ${id}`)).toContain('no background task');
  expect(await command('toString')).toContain('Use /agent');
  expect(await office().command('bg')).toContain('are off');
});

describe('the task file', () => {
  test('is private, made on first use, and has the keys of version 1', async () => {
    const path = join(scratchFolder(), '.reins', 'background_tasks.json');
    const { command, statuses } = withStore({ child: ['There are 12.'] }, { path });
    await command('bg');
    expect(existsSync(path)).toBe(false);
    const id = idIn(await command('bg back-office Count'));
    await expect.poll(statuses).toEqual(['completed']);
    const { version, tasks } = JSON.parse(readFileSync(path, 'utf8'));
    expect([version, tasks[id].result, statSync(path).mode & 0o777]).toEqual([1, 'There are 12.', 0o600]);
    expect(Object.keys(tasks[id])).toEqual(Object.keys(JSON.parse(FIXTURE).tasks['0a1b2c3d']));
  });

  test('after a restart, keeps results, and shows what was running as failed', async () => {
    const { command, statuses } = withStore({}, { path: fileWith(`\uFEFF${FIXTURE}`) });
    expect(await statuses()).toEqual(['completed', 'failed']);
    expect(await command('result 0a1b2c3d')).toContain('There are 12.');
    expect(await command('result 4e5f6a7b')).toContain('process ended');
  });

  test('has version 2 only while it holds a mark of outside text', async () => {
    const path = fileWith(readFileSync(join(import.meta.dirname, 'fixtures', 'background-tasks-v2.json'), 'utf8'));
    const stored = () => JSON.parse(readFileSync(path, 'utf8'));
    const { command, store } = withStore({ child: hang }, { path });
    expect(await store.list()).toMatchObject([{ status: 'completed', untrusted: ['web_fetch'] }]);
    await command('bg back-office Mine');
    expect(stored()).toMatchObject({ version: 2, tasks: { '0a1b2c3d': { untrusted: ['web_fetch'] } } });
    await store.delete('0a1b2c3d');
    expect(stored().version).toBe(1);
  });

  test('keeps the tasks of another process that is alive', async () => {
    const path = fileWith(FIXTURE.replaceAll('4194305', String(process.ppid)));
    const { command } = withStore({ child: hang }, { path });
    await command('bg back-office Mine');
    expect(await command('cancel 4e5f6a7b')).toContain('another process');
    expect(JSON.parse(readFileSync(path, 'utf8')).tasks['4e5f6a7b'].status).toBe('running');
  });

  test('keeps the newest 50 finished tasks', async () => {
    const [record] = Object.values(JSON.parse(FIXTURE).tasks);
    const tasks = Array.from({ length: 60 }, (_, index) => [
      `task${index}`,
      { ...record, finished_at: new Date(index * 1000) },
    ]);
    const path = fileWith(JSON.stringify({ version: 1, tasks: Object.fromEntries(tasks) }));
    await withStore({ child: hang }, { path }).command('bg back-office Mine');
    const kept = Object.keys(JSON.parse(readFileSync(path, 'utf8')).tasks);
    expect([kept.length, kept[0]]).toEqual([51, 'task10']);
  });

  test.each(['{"version": 1, "tas', '{"version": 2, "tasks": {}}', '{"version": 1, "tasks": {"a": 7}}'])(
    '%s is never overwritten',
    async (text) => {
      const [path, warn] = [fileWith(text), vi.fn()];
      const { command, statuses } = withStore({ child: ['Ok.'] }, { path, logger: { ...silentLogger, warn } });
      await command('bg back-office Count');
      await expect.poll(statuses).toEqual(['completed']);
      expect(readFileSync(path, 'utf8')).toBe(text);
      expect(warn).toHaveBeenCalledWith(expect.stringContaining(path));
    },
  );
});

test("stores that share a file lose none of each other's tasks, and get past a dead writer's lock", async () => {
  const path = join(scratchFolder(), 'background_tasks.json');
  writeFileSync(`${path}.lock`, '');
  utimesSync(`${path}.lock`, 0, 0);
  const offices = [1, 2, 3, 4].map(() => withStore({ parent: [LAUNCH, WAIT, 'Done.'], child: ['Twelve.'] }, { path }));
  await Promise.all(offices.map(({ agent }) => agent.run('Go')));
  await Promise.all(offices.map(({ store }) => store.close()));
  expect((await createBackgroundStore({ path }).list()).map(({ result }) => result)).toEqual(Array(4).fill('Twelve.'));
  expect(existsSync(`${path}.lock`)).toBe(false);
});

test('a path in place of the options is refused', () => {
  expect(() => createBackgroundStore('tasks.json')).toThrow('needs an object');
});
