import { ModelError } from '@reins/core';
import { expect, test, vi } from 'vitest';
import { call, heldReply, lastInput, plainTool, startSession } from './support.ts';

const down = new ModelError('provider_unavailable', 'The provider is down.');
const tools = [
  plainTool('look'),
  plainTool('pay', { sideEffect: true }),
  plainTool('flaky', { sideEffect: true, needsApproval: false, execute: () => Promise.reject(new Error('timed out')) }),
];

async function play(input, script, options) {
  const session = startSession(script, { isTTY: false, tools, ...options });
  session.stdin.end(input);
  const code = await session.exited;
  return { code, output: session.output(), sent: [...new Set(session.requests.map(lastInput))] };
}

test.each([
  ['a failure', 1, [down], {}],
  ['a limit', 4, [call('look')], { limits: { maxIterations: 1 } }],
  ['an unknown write', 5, [call('flaky')], {}],
])('after %s the rest is not sent, and the exit code is %i', async (_name, code, script, options) => {
  const output = expect.stringMatching(/The queue is paused.*Never sent: two\nNever sent: three/s);
  expect(await play('one\ntwo\nthree\n', script, options)).toEqual({ code, output, sent: ['one'] });
});

test('a refusal is exit code 3, and the script goes on', async () => {
  expect(await play('one\ntwo\n', [call('pay'), 'Refused.', 'Two.'])).toMatchObject({ code: 3, sent: ['one', 'two'] });
});

test('after a failure only harmless commands run, until /next', async () => {
  const run = vi.fn(() => 'deployed');
  const input = `one\n/deploy\n${'held\n'.repeat(80)}/usage\n/drop all\ntwo\n/next\nthree\n`;
  const { code, output, sent } = await play(input, [down, 'Two.', 'Three.'], { commands: [{ name: 'deploy', run }] });
  expect(run).not.toHaveBeenCalled();
  expect(output).toMatch(/Not run, .*: \/deploy.*Total.*Dropped 80 messages/s);
  expect([code, sent]).toEqual([1, ['one', 'two', 'three']]);
});

test('a mode that could not be set holds back the message after it', async () => {
  expect(await play('/mode readonly\ntidy up\n', [])).toMatchObject({ code: 1, sent: [] });
});

test('a write that the script settles is no longer exit code 5', async () => {
  expect(await play('one\n/writes 1 applied\n', [call('flaky')])).toMatchObject({ code: 1 });
});

test('/stop holds back the lines that were piped in before it', async () => {
  const session = startSession([heldReply().step], { isTTY: false });
  await session.say('one\ntwo', 'Working');
  session.stdin.end('/stop\n');
  expect([await session.exited, session.requests.length]).toEqual([1, 1]);
  expect(session.output()).toContain('Never sent: two');
});

test('a person who leaves after a failure gets exit code 0', async () => {
  const session = startSession([down]);
  await session.say('one', 'is down.\n> ');
  session.type('/exit');
  expect(await session.exited).toBe(0);
});
