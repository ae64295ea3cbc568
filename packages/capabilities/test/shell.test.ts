import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { localShell } from '@reins/capabilities';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, textAt } from './folders.ts';
import { agentIn, failure, isRunning } from './harness.ts';

const PATIENTLY = { timeout: 30_000 };
const run = (command, args, capabilities) =>
  agentIn(folderWith(), capabilities).call('run_shell_command', { command, ...args });

test('returns both streams as plain text, with the exit code or the signal', async () => {
  expect((await run(String.raw`printf '\033[31mred\033[0m\a\r\n'; echo bad >&2; exit 2`)).text).toBe(
    'stdout:\nred\nstderr:\nbad\nExit code: 2',
  );
  expect((await run('kill -KILL $$')).text).toBe('Ended by signal SIGKILL');
});

test('runs in the folder that was approved', async () => {
  const [root, previews] = [folderWith({ 'sub/file': '' }), []];
  const { text } = agentIn(root, {}, { transport: { confirmTool: ({ preview }) => previews.push(preview.text) > 0 } });
  expect(await text('run_shell_command', { command: 'pwd', working_directory: 'sub' })).toContain(join(root, 'sub'));
  expect(previews).toEqual([`$ pwd\nIn ${join(root, 'sub')}.`]);
});

test('keeps model keys from commands, by name and by value', async () => {
  const env = { OPENAI_API_KEY: 'first-key-1', COPY: 'Bearer first-key-1', OTHER: 'second-key-2', KEPT: 'yes' };
  const { text } = await run('export', {}, { env, modelKeys: () => ['second-key-2'] });
  expect(text).toContain('KEPT');
  expect(text).not.toMatch(/-key-/);
});

test('a timeout is a known outcome, with the output so far', async () => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { call, events } = agentIn(folderWith());
  const answer = call('run_shell_command', { command: 'echo tick; sleep 600 & wait', timeout: 500 });
  await expect.poll(() => events.some(({ type }) => type === 'tool_output'), PATIENTLY).toBe(true);
  const [expire, , ...args] = timers.mock.calls.find(([, delayMs]) => delayMs === 500_000);
  expire(...args);
  expect(await answer).toMatchObject({ ...failure('Timed out after 500 s'), result: { status: 'completed' } });
  expect((await answer).text).toContain('tick');
});

test('output is live, and a cancel ends the whole group with a known outcome', async () => {
  const { agent, call, events } = agentIn(folderWith());
  const answer = call('run_shell_command', { command: `(trap '' TERM; exec sleep 60) & echo $!; wait` });
  const live = () => events.find(({ type }) => type === 'tool_output')?.text;
  await expect.poll(live, PATIENTLY).toMatch(/^\d+\n$/);
  await agent.cancel();
  expect((await answer).result).toMatchObject({ status: 'cancelled', pendingWrites: [], cleanupComplete: true });
  expect((await answer).text).toContain(live());
  await expect.poll(() => isRunning(Number(live())), PATIENTLY).toBe(false);
});

test.each([
  ['a missing folder', { working_directory: 'missing' }, {}],
  ['a missing shell', {}, { shell: localShell({ path: '/no/such/shell' }) }],
  ['a NUL', { command: 'echo \0' }, {}],
  ['a command that is too long', { command: `: ${'x'.repeat(3_000_000)}` }, {}],
])('%s is a known failure', async (_name, args, capabilities) => {
  const { call } = agentIn(folderWith(), capabilities, { maxContextTokens: 10_000_000 });
  const answer = await call('run_shell_command', { command: 'true', ...args });
  expect(answer).toMatchObject({ ...failure('could not be started'), result: { pendingWrites: [] } });
});

test('a flood on stdout does not crowd out stderr, and its middle can be read', async () => {
  const { text } = await run('seq 100000; echo the cause >&2; exit 1');
  expect(text.length).toBeLessThanOrEqual(40_000);
  expect(text).toMatch(/^stdout:\n1\n2\n.*bytes omitted.*\n100000\nstderr:\nthe cause\n.*Exit code: 1$/s);
  expect(textAt(/is in (.+)/.exec(text)[1])).toContain('\n50000\n');
});

test('500 MB of output adds under 50 MB of memory', async () => {
  const args = ['--conditions=reins-source', join(import.meta.dirname, 'programs/flood.ts'), folderWith()];
  const { addedMegabytes, liveEvents, text } = JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  expect(addedMegabytes).toBeLessThan(50);
  expect(liveEvents).toBeGreaterThan(0);
  expect(text).toMatch(/\[… 4999\d{5} bytes omitted …\].*END\n.*Exit code: 0$/s);
});

test('a background command logs as it goes, and ends with its own agent', async () => {
  const root = folderWith();
  const [first, second] = [agentIn(root), agentIn(root)];
  const command = 'printf pass; sleep 0.3; echo word=hunter2222; sleep 60';
  const [, pid, log] = /PID (\d+)\. .* to (.+)/.exec(
    await first.text('run_shell_command', { command, is_background: true }),
  );
  await expect.poll(() => textAt(log), PATIENTLY).toBe('password=[REDACTED:password]\n');
  await second.text('read_file', { file_path: log });
  await second.agent.close();
  expect(isRunning(pid)).toBe(true);
  await first.agent.close();
  expect([isRunning(pid), textAt(log)]).toEqual([false, expect.stringContaining('[Ended by signal SIGTERM]')]);
});

test('a command can open its output streams by name', async () => {
  expect((await run('echo out > /dev/stdout; echo both | tee /dev/stderr')).text).toBe(
    'stdout:\nout\nboth\nstderr:\nboth\nExit code: 0',
  );
});

test('a missing working directory is made, and any other missing folder is named', async () => {
  const root = join(folderWith(), 'new', 'project');
  const { call, text } = agentIn(root);
  expect(await text('run_shell_command', { command: 'pwd' })).toContain(root);
  expect(await call('run_shell_command', { command: 'pwd', working_directory: 'sub' })).toMatchObject(
    failure('sub: that folder does not exist'),
  );
});
