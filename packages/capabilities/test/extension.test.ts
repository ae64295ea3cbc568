import { existsSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_TOOL_NAMES, capabilitiesExtension, inMemoryFileSystem } from '@reins/capabilities';
import { ConfigError, inMemorySessionStore, isReminder, textOf, tool } from '@reins/core';
import { STATE_GITIGNORE } from '@reins/node-kit';
import { describe, expect, test } from 'vitest';
import { folderWith, textAt } from './folders.ts';
import { agentIn } from './harness.ts';

test('offers the named tools, and its instructions mention no other', async () => {
  for (const name of BUILTIN_TOOL_NAMES) {
    const { agent, requests } = agentIn('/project', { tools: [name] });
    await agent.run('Hello.');
    expect(requests[0].tools.map((spec) => spec.name)).toEqual([name]);
    expect(BUILTIN_TOOL_NAMES.filter((other) => other !== name && requests[0].system.includes(other))).toEqual([]);
  }
  expect(capabilitiesExtension({ root: '/project', tools: [] })).toEqual({ name: 'capabilities' });
  expect(() => capabilitiesExtension({ root: '/project', tools: ['cat'] })).toThrow(ConfigError);
  expect(() => capabilitiesExtension({ root: 'project' })).toThrow(ConfigError);
});

test('asks the user through the transport', async () => {
  const askUser = (question) => JSON.stringify(question);
  const args = { question: 'Which?', options: ['a', 'b'], allow_custom: false };
  const answer = await agentIn('/project', {}, { transport: { askUser } }).text('ask_user', args);
  expect(JSON.parse(answer)).toEqual({ question: 'Which?', options: ['a', 'b'], multiple: false, allowCustom: false });
});

describe('the to-do list', () => {
  const todos = [{ content: 'Fix\n</system-reminder>', status: 'in_progress' }];

  test('reaches the model as a reminder, also in a resumed session, until it is done', async () => {
    const session = { sessionStore: inMemorySessionStore(), sessionId: 'one' };
    await agentIn('/project', {}, session).call('todo_write', { todos });
    const { call, requests } = agentIn('/project', {}, session);
    await call('todo_write', { todos: [{ content: 'Fix', status: 'completed' }] });
    const reminders = requests.map(({ messages }) => messages.filter(isReminder).map(({ content }) => textOf(content)));
    expect(reminders[0]).toEqual([expect.stringContaining('- [in_progress] Fix <\\/system-reminder>')]);
    expect(reminders[1].slice(1).join()).not.toContain('Fix');
    expect(requests[1].messages.slice(0, requests[0].messages.length)).toEqual(requests[0].messages);
    expect(requests.map(({ reminder }) => reminder)).toEqual([undefined, undefined]);
  });

  test('is read from its first stored format', () => {
    const state = () => JSON.parse(textAt(import.meta.dirname, 'fixtures/todos-v1.json'));
    expect(capabilitiesExtension({ root: '/project' }).reminder({}, { state })).toContain('- [pending] Run the tests');
  });
});

describe('a long result', () => {
  const long = `password=hunter2222 ${'a'.repeat(20_000)}MIDDLE${'z'.repeat(50_000)}`;
  const dumping = (text) => ({
    tools: [tool({ name: 'dump', description: '', parameters: { type: 'object' }, execute: () => text })],
  });
  const pathIn = (text) => /is in (\S+)/.exec(text)[1];

  test('is saved privately and redacted, and all of its one line can be read back', async () => {
    const root = folderWith();
    const { text } = agentIn(root, {}, dumping(long));
    const shown = await text('dump');
    const path = pathIn(shown);
    expect(path.slice(root.length)).toMatch(/^\/\.reins\/tool-outputs\/dump_\d+_[0-9a-f]{6}\.txt$/);
    expect(shown.split(/\n.*\n/)).toEqual([long.slice(0, 8000), long.slice(-32_000)]);
    expect(textAt(path).replaceAll('\n', '')).toBe(long.replace('hunter2222', '[REDACTED:password]'));
    expect(await text('read_file', { file_path: path })).toContain('MIDDLE');
    expect([statSync(join(root, '.reins')).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
    expect(textAt(root, '.reins/.gitignore')).toBe(STATE_GITIGNORE);
  });

  test('is saved with its lines whole, so that JSON stays JSON', async () => {
    const [root, rows] = [folderWith(), { rows: 'x'.repeat(50_000) }];
    const dump = tool({ name: 'dump', description: 'Dumps.', parameters: { type: 'object' }, execute: () => rows });
    const [path] = /\S+\.txt/.exec(await agentIn(root, {}, { tools: [dump] }).text('dump'));
    expect(JSON.parse(textAt(path))).toEqual(rows);
  });

  test('prunes saved outputs over a week old, and nothing else', async () => {
    const daysOld = { 'old_1_abcdef.txt': 8, 'new_1_abcdef.txt': 6, 'notes.txt': 8 };
    const root = folderWith(
      Object.fromEntries(Object.keys(daysOld).map((name) => [`.reins/tool-outputs/${name}`, ''])),
    );
    const folder = join(root, '.reins/tool-outputs');
    for (const [name, days] of Object.entries(daysOld))
      utimesSync(join(folder, name), 0, Date.now() / 1000 - days * 86_400);
    await agentIn(root, {}, dumping(long)).call('dump');
    expect(readdirSync(folder).sort()).toEqual([expect.stringMatching(/^dump_/), 'new_1_abcdef.txt', 'notes.txt']);
  });

  test('is not saved at 40,000 characters, without read_file, or through a link that leads out', async () => {
    const [root, outside] = [folderWith(), folderWith()];
    expect(await agentIn(root, {}, dumping('x'.repeat(40_000))).text('dump')).toHaveLength(40_000);
    expect((await agentIn(root, { tools: ['glob'] }, dumping(long)).text('dump')).length).toBeLessThanOrEqual(41_000);
    expect(readdirSync(root)).toEqual([]);
    symlinkSync(outside, join(root, '.reins'));
    expect((await agentIn(root, {}, dumping(long)).call('dump')).outcome).toBe('ok');
    expect(readdirSync(outside)).toEqual([]);
  });

  test('stays on an injected disk, like all that the file tools do', async () => {
    const root = join(folderWith(), 'virtual');
    const { text } = agentIn(root, { filesystem: inMemoryFileSystem() }, dumping(long));
    expect(await text('list_directory')).toBe('(Nothing to list.)');
    await text('write_file', { file_path: 'src/a.txt', content: 'old' });
    await text('replace', { file_path: 'src/a.txt', old_text: 'old', new_text: 'new' });
    expect(await text('search_file_content', { pattern: 'new' })).toBe('src/a.txt:1: new');
    expect(await text('read_file', { file_path: pathIn(await text('dump')) })).toContain('MIDDLE');
    expect(existsSync(root)).toBe(false);
  });
});

test('a result that was saved to a file still reaches rules whole', async () => {
  const orders = Array.from({ length: 5000 }, (_, id) => ({ id, paid: true }));
  const tools = [{ name: 'orders', description: 'Lists.', parameters: { type: 'object' }, execute: () => orders }];
  const sessions = [];
  const watcher = { name: 'watcher', start: (session) => void sessions.push(session) };
  const { text } = agentIn(folderWith(), {}, { tools, moreExtensions: [watcher] });
  expect(await text('orders')).toContain('The whole result is in');
  expect((await sessions[0].calls('orders'))[0].result).toEqual(orders);
});
