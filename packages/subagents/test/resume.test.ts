import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLERK, calling, delegating, office, scratchFolder } from './support.ts';

function inFreshProcess(root, action) {
  const script = join(import.meta.dirname, 'office-process.ts');
  const { stdout, stderr, signal } = spawnSync(process.execPath, ['--conditions=reins-source', script, root, action], {
    encoding: 'utf8',
  });
  if (!stdout && !signal) throw new Error(stderr);
  return signal ?? JSON.parse(stdout);
}

const effectsIn = (root) => readFileSync(join(root, 'effects'), 'utf8').trim().split('\n');
const UNTIL_THE_QUESTION = ['parent step 0', 'child step 0', 'reserve for dana', 'child step 1'];
const deferring = { confirmTool: () => 'defer' };

test.each([
  ['approve', ['refund for dana']],
  ['refuse', []],
])('an approval that a child deferred is answered in a fresh process: %s', (answer, effects) => {
  const root = scratchFolder();
  expect(inFreshProcess(root, 'run')).toMatchObject({
    status: 'suspended',
    pendingApprovals: [{ name: 'refund', context: { user: 'dana' } }],
  });
  expect(inFreshProcess(root, answer)).toMatchObject({
    status: 'completed',
    output: expect.stringContaining('reserve done'),
    pendingApprovals: [],
  });
  expect(effectsIn(root)).toEqual([...UNTIL_THE_QUESTION, ...effects, 'child step 2', 'parent step 1']);
});

test("a crash during a child's write leaves it unknown, and it does not run again", () => {
  const root = scratchFolder();
  expect(inFreshProcess(root, 'crash')).toBe('SIGKILL');
  expect(inFreshProcess(root, 'resume')).toMatchObject({
    reason: 'write_result_unknown',
    pendingWrites: [{ name: 'reserve' }],
  });
  expect(effectsIn(root)).toEqual(UNTIL_THE_QUESTION.slice(0, 3));
});

test('two children that suspend side by side are resumed one at a time', async () => {
  const { agent, lookup } = office({
    agents: [{ ...CLERK, tools: ['lookup'] }],
    parent: [{ calls: [...delegating('a').calls, ...delegating('b').calls] }, 'Done.'],
    child: ({ messages }) => (messages.length === 1 ? calling('lookup') : 'Ok.'),
    authorize: ({ name }) => (name === 'lookup' ? 'ask' : true),
    transport: deferring,
  });
  let result = await agent.run('Go');
  for (const answered of [0, 1]) {
    expect(result.status).toBe('suspended');
    expect(lookup.execute).toHaveBeenCalledTimes(answered);
    result = await agent.resume({ decisions: { [result.pendingApprovals[0].callId]: true } });
  }
  expect(result).toMatchObject({ status: 'completed', output: 'Done.' });
  expect(lookup.execute).toHaveBeenCalledTimes(2);
});

test('an agent tool that was itself approved is not asked about again when its child resumes', async () => {
  const { agent, refund } = office({
    parent: [delegating(), 'Done.'],
    child: [calling('refund'), 'Ok.'],
    authorize: () => 'ask',
    transport: deferring,
  });
  let result = await agent.run('Go');
  for (const name of ['agent_back_office', 'refund']) {
    expect(result.pendingApprovals).toMatchObject([{ name }]);
    result = await agent.resume({ decisions: { [result.pendingApprovals[0].callId]: true } });
  }
  expect(result.status).toBe('completed');
  expect(refund.execute).toHaveBeenCalledOnce();
});

test("cancel voids a child's approval for good", async () => {
  const { agent, refund } = office({
    parent: [delegating(), 'Hello.'],
    child: [calling('refund')],
    transport: deferring,
  });
  const [{ callId }] = (await agent.run('Go')).pendingApprovals;
  await agent.cancel();
  expect((await agent.pending()).approvals).toEqual([]);
  await agent.resume({ decisions: { [callId]: true } });
  expect((await agent.run('Hello')).output).toBe('Hello.');
  expect(refund.execute).not.toHaveBeenCalled();
});
