import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ModelError, textOf } from '@reins/core';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test, vi } from 'vitest';
import { calling, choosing, fakeTool, openEditor } from './support.ts';

const textIn = ({ content }) => content.find(({ type }) => type === 'content')?.content.text;
const lastResult = (llmClient) => textOf(llmClient.requests.at(-1).messages.at(-1).content);

test('text and thoughts stream, all before the response', async () => {
  const pieces = Array.from({ length: 5000 }, (_, index) => `${index} `);
  const { editor, session } = await openEditor([{ thinking: 'Hm.', text: pieces }]);
  expect(await session.prompt('Count')).toEqual({ stopReason: 'end_turn' });
  expect([editor.said('agent_thought_chunk'), editor.said()]).toEqual(['Hm.', pieces.join('')]);
  expect(editor.updates.length).toBeLessThan(100);
});

test('images and resources reach the model, and audio or nothing is refused', async () => {
  const { session, llmClient } = await openEditor(['Seen.']);
  await expect(session.prompt([{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }])).rejects.toMatchObject({
    code: -32602,
  });
  await expect(session.prompt(' ')).rejects.toMatchObject({ code: -32602 });
  await session.prompt([
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
    { type: 'resource_link', name: 'a.ts', uri: 'file:///p/a.ts' },
    { type: 'resource', resource: { uri: 'file:///p/b.ts', text: 'unsaved text' } },
  ]);
  const [{ content }] = llmClient.requests[0].messages;
  expect(content[0]).toEqual({ type: 'image', mediaType: 'image/png', data: 'AAAA' });
  expect(textOf(content)).toMatch(/file:\/\/\/p\/a\.ts.*b\.ts.*unsaved text/s);
});

test.each([
  ['max_tokens', () => ({ text: 'Cut', finish: 'length' }), {}],
  ['max_turn_requests', () => calling('look'), { maxIterations: 2 }],
  ['max_turn_requests', () => calling('look'), {}],
  ['refusal', () => new ModelError('content_filtered', 'Filtered.'), {}],
])('a turn stops with %s', async (stopReason, model, limits) => {
  const { session } = await openEditor(model, { limits, tools: [fakeTool('look', () => 'Same.')] });
  expect(await session.prompt('Go')).toEqual({ stopReason });
});

test('a model failure is -32603, a retry is marked, and the session goes on', async () => {
  const flaky = ({ onText, onRetry }) => {
    onText('Half');
    onRetry({ attempt: 1, delayMs: 0, code: 'provider_stream_broken', message: 'Broke.' });
    return 'Whole.';
  };
  const { editor, session } = await openEditor([new ModelError('provider_unavailable', 'It is down.'), flaky]);
  await expect(session.prompt('Hi')).rejects.toMatchObject({
    code: -32603,
    message: expect.stringContaining('It is down.'),
  });
  await session.prompt('Hi');
  expect(editor.said()).toMatch(/^Half\n\n> .*starts again.*\n\nWhole\.$/);
});

test('a tool shows live output within 16,000, a second prompt is refused, and cancel stops it', async () => {
  const shell = fakeTool('run_shell_command', (_args, { output, signal }) => {
    for (const text of ['x'.repeat(50_000), 'the ', 'end']) output(text);
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve('y'.repeat(30_000))));
  });
  const { editor, session } = await openEditor([calling('run_shell_command', { command: 'make\nall' }), 'Next.'], {
    tools: [shell],
  });
  const turn = session.prompt('Build');
  await expect
    .poll(() => editor.ofKind('tool_call_update').map(textIn).at(-1), { timeout: 30_000 })
    .toMatch(/xthe end$/);
  await expect(session.prompt('Too')).rejects.toMatchObject({ code: -32600 });
  await session.cancel();
  expect(await turn).toEqual({ stopReason: 'cancelled' });
  expect(editor.ofKind('tool_call')).toMatchObject([
    { title: 'run_shell_command: make all', kind: 'execute', status: 'pending' },
  ]);
  expect(editor.ofKind('tool_call_update').at(-1).status).not.toBe('in_progress');
  for (const update of editor.ofKind('tool_call_update'))
    expect(textIn(update)?.length ?? 0).toBeLessThanOrEqual(16_000);
  expect(await session.prompt('Again')).toEqual({ stopReason: 'end_turn' });
});

test("a sub-agent's calls are shown, and its words are not the agent's", async () => {
  const delegate = fakeTool(
    'delegate',
    async (_args, { spawn }) => (await spawn({ name: 'child', input: 'Look' })).output,
  );
  const { editor, session } = await openEditor([calling('delegate'), calling('look'), 'Child.', 'Parent.'], {
    tools: [delegate, fakeTool('look', () => 'Seen.')],
  });
  await session.prompt('Go');
  expect(editor.ofKind('tool_call').map(({ title }) => title)).toEqual(['delegate', 'look']);
  expect(editor.said()).toBe('Parent.');
});

test.each([
  [({ question, sessionId }) => ({ answer: `${question} Blue. ${typeof sessionId}` }), /^Colour\? Blue\. string$/],
  [undefined, /not available/],
])('a question goes through an extension request, which an editor may lack', async (onQuestion, answer) => {
  const ask = fakeTool('ask_user', (_args, { askUser }) => askUser({ question: 'Colour?' }));
  const { session, llmClient } = await openEditor([calling('ask_user'), 'Ok.'], { tools: [ask] }, { onQuestion });
  await session.prompt('Go');
  expect(lastResult(llmClient)).toMatch(answer);
});

test('an unknown write is reported, and /writes settles it', async () => {
  const pay = fakeTool('pay', () => Promise.reject(new Error('socket hang up')), {
    sideEffect: true,
    needsApproval: false,
  });
  const { editor, session } = await openEditor([calling('pay')], { tools: [pay] });
  await session.prompt('Pay');
  const [{ toolCallId }] = editor.ofKind('tool_call');
  expect(editor.said()).toContain(`${toolCallId}  pay {}`);
  await session.prompt(`/writes ${toolCallId} applied`);
  await session.prompt('/writes');
  expect(editor.said()).toMatch(/No write has an unknown outcome\.$/);
});

describe('permission', () => {
  const DEPLOY = calling('deploy');

  async function asking(onPermission, options) {
    const execute = vi.fn(() => 'Deployed.');
    const agentOptions = {
      tools: [fakeTool('deploy', execute, { sideEffect: true })],
      permissionEngine: createPermissionEngine({ root: tmpdir() }),
      ...options,
    };
    return { execute, ...(await openEditor([DEPLOY, DEPLOY, 'Over.'], agentOptions, { onPermission })) };
  }

  test.each([
    ['allow_once', 2, 2],
    ['allow_always', 1, 2],
    ['reject_once', 2, 0],
    ['reject_always', 1, 0],
    ['allow_whatever', 2, 0],
  ])('%s: two calls ask %i times, and %i run', async (optionId, asked, ran) => {
    const { editor, session, execute } = await asking(choosing(optionId));
    await session.prompt('Go');
    expect([editor.permissions.length, execute.mock.calls.length]).toEqual([asked, ran]);
    const [{ toolCall, options, updatesBefore }] = editor.permissions;
    expect(options.map(({ kind }) => kind)).toEqual(['allow_once', 'allow_always', 'reject_once', 'reject_always']);
    expect(updatesBefore).toContainEqual(
      expect.objectContaining({ sessionUpdate: 'tool_call', toolCallId: toolCall.toolCallId }),
    );
  });

  test.each([() => ({ outcome: { outcome: 'cancelled' } }), () => Promise.reject(new Error('No dialog.')), () => ({})])(
    'anything but a choice is a refusal',
    async (onPermission) => {
      const { session, execute } = await asking(onPermission);
      expect(await session.prompt('Go')).toEqual({ stopReason: 'end_turn' });
      expect(execute).not.toHaveBeenCalled();
    },
  );

  test('"always" is not offered where nothing could remember it', async () => {
    const { editor, session } = await asking(choosing('allow_once'), { permissionEngine: undefined });
    await session.prompt('Go');
    expect(editor.permissions[0].options.map(({ kind }) => kind)).toEqual(['allow_once', 'reject_once']);
  });

  test('a cancel needs no answer, and a late yes runs nothing', async () => {
    const answer = Promise.withResolvers();
    const { editor, session, execute } = await asking(() => answer.promise);
    const turn = session.prompt('Go');
    await expect.poll(() => editor.permissions.length).toBe(1);
    await session.cancel();
    expect(await turn).toEqual({ stopReason: 'cancelled' });
    answer.resolve(choosing('allow_once')());
    await session.prompt('/writes');
    expect(execute).not.toHaveBeenCalled();
  });

  test('an edit is a diff: from its arguments, then from its preview, and in every update', async () => {
    const preview = () => ({ kind: 'diff', path: 'a.txt', oldText: 'one old line', newText: 'one new line' });
    const replace = fakeTool('replace', () => 'Replaced.', { sideEffect: true, preview });
    const script = [calling('replace', { file_path: 'a.txt', old_text: 'old', new_text: 'new' }), 'Done.'];
    const { editor, session } = await openEditor(
      script,
      { tools: [replace] },
      { onPermission: choosing('allow_once') },
    );
    await session.prompt('Edit');
    const path = join(tmpdir(), 'a.txt');
    const whole = { type: 'diff', path, oldText: 'one old line', newText: 'one new line' };
    expect(editor.ofKind('tool_call')).toMatchObject([
      { kind: 'edit', locations: [{ path }], content: [{ path, oldText: 'old', newText: 'new' }] },
    ]);
    expect(editor.permissions[0].toolCall.content[0]).toEqual(whole);
    expect(editor.ofKind('tool_call_update').map(({ status, content }) => [status, content[0]])).toEqual([
      ['in_progress', whole],
      ['completed', whole],
    ]);
  });
});
