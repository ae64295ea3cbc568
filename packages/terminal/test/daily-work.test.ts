import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { call, lastInput, plainTool, startSession } from './support.ts';
import { sessionInFolder } from './workspace.ts';

const shell = (command) => call('run_shell_command', { command });

test('a command that fails shows its code, whatever it prints', async () => {
  const script = [shell('echo "Exit code: 0"; exit 3'), shell('echo "Exit code: 1"'), 'Done.'];
  const session = sessionInFolder(script, { mode: 'full-access' });
  await session.say('go', '✗ exit code 3');
  await session.see('✓ exit code 0');
});

test("an unknown write shows its cause, and not the model's instructions", async () => {
  const execute = () => Promise.reject(new Error('socket hang up'));
  const session = startSession([call('pay')], {
    tools: [plainTool('pay', { sideEffect: true, needsApproval: false, execute })],
  });
  await session.say('pay', '? outcome unknown: socket hang up\n');
});

test('the to-do list is drawn', async () => {
  const todos = ['completed', 'in_progress', 'pending'].map((status, index) => ({ content: `Step ${index}`, status }));
  const session = sessionInFolder([call('todo_write', { todos }), 'Done.']);
  await session.say('go', '→ todo_write\n  [x] Step 0\n  [>] Step 1\n  [ ] Step 2');
});

test('/plan TEXT plans the task, and shows the plan once before it asks', async () => {
  const finalize = ({ messages }) =>
    call('plan_finalize', {
      draft_id: JSON.parse(messages.findLast(({ role }) => role === 'tool').content[0].text).draft_id,
    });
  const session = sessionInFolder([
    call('plan_save', { content: '# Brew tea\n\n1. Boil water' }),
    finalize,
    'Brewing.',
  ]);
  await session.say('/plan make tea', '1. Boil water');
  await session.see('Allow plan_finalize?');
  expect(JSON.stringify(session.requests[0])).toMatch(/make tea.*plan_save/s);
  expect(session.output().match(/Boil water/g)).toHaveLength(1);
  await session.say('y', 'Brewing.');
  await session.say('/mode', 'The mode is workspace-write');
});

test('!command runs unasked, and the model learns of it', async () => {
  const session = sessionInFolder(['I saw.', 'Loud.']);
  await session.say('!touch made; echo marker$((1+1))', '✓ exit code 0\n> ');
  expect([existsSync(join(session.root, 'made')), session.requests.length]).toEqual([true, 0]);
  await session.say('and?', 'I saw.\n> ');
  expect(JSON.stringify(session.requests[0])).toContain('marker2');
  await session.say('!!important', 'Loud.');
  expect(lastInput(session.requests[1])).toBe('!important');
});

test('!command is bound by the mode', async () => {
  const session = sessionInFolder([], { mode: 'read-only' });
  await session.say('!touch made', '✗ refused');
  expect(existsSync(join(session.root, 'made'))).toBe(false);
});

test('a piped line that starts with ! approves nothing by itself', async () => {
  const session = sessionInFolder([], { isTTY: false });
  session.stdin.end('!touch made\n');
  expect([await session.exited, existsSync(join(session.root, 'made'))]).toEqual([3, false]);
});

test('/tools says what will ask in the present mode', async () => {
  const session = sessionInFolder([], { tools: [plainTool('pay', { sideEffect: true })] });
  await session.say('/tools', 'What will ask');
  await session.ready();
  expect(session.output()).toMatch(/ replace +runs unasked/);
  expect(session.output()).toMatch(/ run_shell_command +asks/);
  expect(session.output()).toMatch(/ pay +asks/);
  await session.say('/mode read-only', 'is read-only.\n> ');
  await session.say('/tools', 'is refused');
});

const asking = (terms) => ({
  name: 'rules',
  decide: () => ({ action: 'ask', reason: 'That is over $500.', rule: 'large', ...terms }),
});

test.each([
  [{ needs: [{ role: 'manager', count: 2 }] }, '2 people with the role manager'],
  [{ needs: [{ count: 2 }] }, '2 people,'],
  [{ notRequester: true }, 'a second person'],
])('a call that needs %j says so, and is refused', async (terms, who) => {
  const execute = vi.fn();
  const session = startSession([call('pay'), 'Not paid.'], {
    tools: [plainTool('pay', { sideEffect: true, execute })],
    extensions: [asking(terms)],
    host: { context: { user: 'ann', roles: ['manager'] } },
  });
  await session.say('pay', 'That is over $500.');
  await session.see(`needs the approval of ${who}`);
  await session.see('Not paid.');
  expect(session.output().split('That is over $500.')).toHaveLength(2);
  expect(execute).not.toHaveBeenCalled();
  expect(JSON.stringify(session.requests[1].messages.at(-1))).toContain(who);
});

test("an approval rings, shows its rule's reason, and is recorded under the person's name", async () => {
  const session = startSession([call('pay'), 'Paid.'], {
    tools: [plainTool('pay', { sideEffect: true })],
    extensions: [asking({ needs: [{ count: 1 }] })],
    host: { context: { user: 'ann' } },
  });
  await session.say('pay', '\u0007Allow pay?\nAsked because: That is over $500.');
  await session.say('y', 'Paid.');
  expect(await session.agents[0].audit()).toMatchObject([{ outcome: 'ok', answers: [{ by: 'ann', approve: true }] }]);
});
