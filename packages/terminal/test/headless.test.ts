import { PassThrough, Readable } from 'node:stream';
import { Agent, ModelError } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { readPipedInput, runHeadless } from '../src/index.ts';
import { call, pipes, plainTool } from './support.ts';

const tools = [
  plainTool('look'),
  plainTool('pay', { sideEffect: true }),
  plainTool('flaky', { sideEffect: true, needsApproval: false, execute: () => Promise.reject(new Error('timed out')) }),
];

async function run(script, { json, isTTY, ...options } = {}) {
  const { stdio, written } = pipes({ isTTY });
  const open = async ({ transport }) => ({
    agent: new Agent({ llmClient: scriptedClient(script), tools, transport, ...options }),
  });
  const code = await runHeadless({ root: '.', message: 'go', open, json, stdio, color: false });
  return { code, ...written };
}

test.each([
  ['an answer', 0, ['Hello.'], {}, ''],
  ['a failure', 1, [new ModelError('provider_authentication_failed', 'Bad key.')], {}, 'Bad key.'],
  ['a call that needed approval', 3, [call('pay'), 'Could not.'], {}, 'Refused: pay'],
  ['a denied call', 3, [call('look'), 'Could not.'], { authorize: () => false }, 'Refused: look'],
  ['a limit', 4, [call('look')], { limits: { maxIterations: 1 } }, 'max_iterations'],
  ['an unknown write', 5, [call('flaky', { id: 7 })], {}, 'took effect: flaky {"id":7}'],
])('%s exits with %i', async (_name, code, script, options, remark) => {
  expect(await run(script, options)).toMatchObject({ code, stderr: expect.stringContaining(remark) });
});

const retried = (request) => {
  request.onText('Half an ans');
  request.onRetry({ attempt: 1, delayMs: 0, code: 'provider_stream_broken', message: 'The stream broke.' });
  return 'The \u001b[31manswer.';
};

test('a pipe gets the final answer alone', async () => {
  const { stdout, stderr } = await run([{ text: 'Let me look.', ...call('look') }, retried]);
  expect(stdout).toBe('The answer.\n');
  expect(stderr).toContain('→ look');
});

test('a terminal gets the text as it streams, and is told what is void', async () => {
  const { stdout, stderr } = await run([retried], { isTTY: true });
  expect(stdout).toBe('Half an ans\nThe answer.\n');
  expect(stderr).toContain('is void');
});

test('JSON holds the exact answer, with no raw control character', async () => {
  const answer = 'a\u001b[2J\u009b\u007f\u{e0041}\nb';
  const { stdout } = await run([call('look'), answer], { json: true });
  expect(JSON.parse(stdout)).toMatchObject({ status: 'completed', output: answer, modelCalls: 2 });
  expect(stdout).toMatch(/^\P{Cc}+\n$/u);
});

test('piped input is decoded whole, without its BOM', async () => {
  const bytes = Buffer.from('\ufeffnaïve 語');
  expect(await readPipedInput(Readable.from([...bytes].map((byte) => Buffer.of(byte))))).toBe('naïve 語');
});

test('an input that stays open and silent is given up', async () => {
  expect(await readPipedInput(new PassThrough(), { firstByteMs: 1 })).toBeUndefined();
});

test('endless input is refused', async () => {
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(2 ** 20)) });
  await expect(readPipedInput(endless)).rejects.toThrow('over 10 MB');
});
