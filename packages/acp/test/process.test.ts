import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { choosing, connectEditor, scratchFolder } from './support.ts';

const ARGUMENTS = ['--conditions=reins-source', join(import.meta.dirname, 'agent-process.ts')];
const HELLO = [{ type: 'text', text: 'Hello' }];

async function launch(cwd, onPermission) {
  const child = spawn(process.execPath, ARGUMENTS, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  const editor = connectEditor(child.stdin, child.stdout, { cwd, onPermission });
  return { child, exited, editor, greeting: await editor.initialize() };
}

test('a session is worked in over pipes, and loaded by the next process', async () => {
  const cwd = scratchFolder();
  const first = await launch(cwd, choosing('allow_once'));
  expect(first.greeting).toMatchObject({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true },
      mcpCapabilities: { http: true, sse: true },
    },
  });
  const { sessionId, prompt } = await first.editor.newSession();
  expect(await prompt('Write a note')).toEqual({ stopReason: 'end_turn' });
  expect(readFileSync(join(cwd, 'note.txt'), 'utf8')).toBe('héllo');
  first.child.stdin.end();
  expect(await first.exited).toEqual([0, null]);

  const { editor } = await launch(cwd, choosing('allow_once'));
  await editor.request('session/load', { sessionId, cwd, mcpServers: [] });
  expect(editor.updates.slice(0, 5)).toMatchObject([
    { sessionUpdate: 'user_message_chunk', content: { text: 'Write a note' } },
    { sessionUpdate: 'agent_thought_chunk' },
    { sessionUpdate: 'tool_call', kind: 'edit' },
    { sessionUpdate: 'tool_call_update', status: 'completed' },
    { sessionUpdate: 'agent_message_chunk', content: { text: 'Done after 3 messages.' } },
  ]);
  await editor.request('session/prompt', { sessionId, prompt: HELLO });
  expect(editor.said()).toContain('Done after 7 messages.');
});

test.each(['the editor hangs up', 'the agent is killed'])(
  'when %s during a question, nothing is written and the session goes on',
  async (how) => {
    const cwd = scratchFolder();
    const first = await launch(cwd, () => new Promise(() => {}));
    const { sessionId, prompt } = await first.editor.newSession();
    prompt('Write a note').catch(() => {});
    await expect.poll(() => first.editor.permissions.length, { timeout: 30_000 }).toBe(1);
    if (how === 'the agent is killed') first.child.kill('SIGKILL');
    else first.child.stdin.end();
    await first.exited;

    const { editor } = await launch(cwd);
    await editor.request('session/load', { sessionId, cwd, mcpServers: [] });
    expect(editor.ofKind('tool_call_update')).toMatchObject([{ status: 'failed' }]);
    expect(await editor.request('session/prompt', { sessionId, prompt: HELLO })).toEqual({ stopReason: 'end_turn' });
    expect(existsSync(join(cwd, 'note.txt'))).toBe(false);
  },
);

test('broken lines get errors, and what was sent before the end of input is answered', () => {
  const message = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
  const where = { cwd: scratchFolder(), mcpServers: [] };
  const lines = [
    '{not json',
    message(1, 'session/new', where),
    message(2, 'initialize', { protocolVersion: 7 }),
    message(3, 'session/teleport', {}),
    message(4, 'session/prompt', { sessionId: 7 }),
    message(5, 'session/new', where),
  ];
  const { stdout, status } = spawnSync(process.execPath, ARGUMENTS, {
    input: `${lines.join('\r\n')}\r\n`,
    encoding: 'utf8',
  });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(Object.fromEntries(replies.map(({ id, error, result }) => [id, error?.code ?? result]))).toMatchObject({
    null: -32700,
    1: -32002,
    2: { protocolVersion: 1 },
    3: -32601,
    4: -32602,
    5: { sessionId: expect.any(String) },
  });
  expect(status).toBe(0);
});
