import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import { call, heldReply, lastInput, plainTool, scratchFolder, startSession } from './support.ts';

test('/clear forgets the conversation and keeps the usage', async () => {
  const session = startSession([{ text: 'One.', usage: { inputTokens: 1200, outputTokens: 34 } }, 'Two.']);
  await session.say('first', 'One.\n> ');
  await session.say('/clear', 'Usage is kept.\n> ');
  await session.say('/usage', 'Total     1,200');
  await session.say('second', 'Two.');
  expect(session.requests[1].messages).toHaveLength(1);
});

test('/usage says so when a provider did not report', async () => {
  const session = startSession([{ text: 'One.', usage: null }]);
  await session.say('first', 'One.\n> ');
  await session.say('/usage', 'the real figures are higher');
});

test('/tools, /details and /context show the real thing', async () => {
  const tools = [
    plainTool('look', { execute: () => 'first line\nsecond line' }),
    plainTool('pay', { sideEffect: true }),
  ];
  const session = startSession([call('look', { page: 7 }), 'Seen.'], { tools, maxContextTokens: 50_000 });
  await session.say('/tools', 'look  read   The look tool.\npay   write  The pay tool.');
  await session.say('go', '→ look 7\n  ✓ first line second line (2 lines)\nSeen.\n> ');
  await session.say('/details', 'page: 7');
  await session.see('│ second line');
  await session.say('/context', 'of 50,000 tokens');
});

test('/compact summarises a long conversation, and says why when it does not', async () => {
  const session = startSession(() => `Noted. ${'x'.repeat(400)}.`);
  await session.say('/compact', 'Nothing was compacted.');
  await session.ready();
  for (let turn = 0; turn < 8; turn++) await session.say(`message ${turn}`, 'x.\n> ');
  await session.say('/compact', 'Compacted from');
});

test('a built-in command wins, and nothing that the model says is run', async () => {
  const run = vi.fn(() => 'mine');
  const commands = [
    { name: 'status', run },
    { name: 'deploy', description: 'Ship it', run },
  ];
  const session = startSession(['/deploy\n/exit\n', 'Still here.'], { commands });
  await session.say('/help', '/deploy               Ship it');
  await session.say('/status', 'Unknown writes');
  await session.say('/status now', 'takes no arguments');
  await session.say('hello', '/exit\n> ');
  await session.say('//etc/hosts is odd', 'Still here.');
  expect(run).not.toHaveBeenCalled();
  expect(lastInput(session.requests[1])).toBe('/etc/hosts is odd');
});

test('a line that ends in a backslash goes on in the next', async () => {
  const session = startSession(['Read.']);
  await session.say('one\\\n  two', 'Read.');
  expect(lastInput(session.requests[0])).toBe('one\n  two');
});

test('/writes lists an unknown write and settles it', async () => {
  const pay = plainTool('pay', { sideEffect: true, execute: () => Promise.reject(new Error('socket hang up')) });
  const session = startSession([call('pay', { amount: 5 }), 'Good.'], { tools: [pay], authorize: () => true });
  await session.say('pay', 'settle it: /writes.\n> ');
  await session.say('/writes', 'amount: 5');
  await session.say(`/project ${scratchFolder()}`, 'Settle it with /writes first.');
  await session.ready();
  await session.say('/writes 1 maybe', 'That settles nothing');
  await session.ready();
  await session.say('/writes 1 applied seen in the bank', 'Recorded pay as applied');
  await session.say('/writes', 'every write is known');
  await session.say('and now?', 'Good.');
  expect(JSON.stringify(session.requests[1].messages)).toContain('seen in the bank');
});

test('/project leaves the session as it was unless the new one opens', async () => {
  const [broken, good] = [scratchFolder(), scratchFolder()];
  const llmClient = scriptedClient(({ messages }) => `${messages.length} messages.`);
  const closed = [];
  const open = async ({ root, transport }) => {
    if (root === broken) throw new Error('No desk here.');
    return { agent: new Agent({ llmClient, root, transport }), close: () => closed.push(root) };
  };
  const session = startSession([], { host: { open } });
  await session.say('hello', '1 messages.\n> ');
  await session.say('/project missing', 'is not a folder');
  await session.ready();
  await session.say(`/project ${broken}`, 'No desk here.\nYou are still in');
  await session.say('hello', '3 messages.\n> ');
  expect(closed).toEqual([]);
  await session.say(`/project "${good}"`, 'Reins in');
  await session.say('hello', '1 messages.\n> ');
  expect(closed).toHaveLength(1);
  await session.say('/project', good);
});

test('commands that the host has not provided for say so', async () => {
  const session = startSession([]);
  await session.say('/sessions', 'nowhere to keep summaries');
  await session.say('/provider', 'a fixed model');
  await session.say('/mode plan', '/plan starts planning');
});

test('/exit during a run cancels it and closes the agent', async () => {
  const session = startSession([heldReply().step]);
  await session.say('go', 'Working');
  session.type('/exit');
  expect(await session.exited).toBe(0);
  await expect(async () => session.agents[0].run('again')).rejects.toThrow(/closed/);
});

test('no control sequence in model, tool or command text reaches the terminal', async () => {
  const hostile = 'a\u001b[2J\u001b]0;title\u0007\u009b31m\u001bP+q\u001b\\\b\rz';
  const execute = (_args, { output }) => {
    output(hostile);
    return hostile;
  };
  const session = startSession([call(hostile), call('look', { [hostile]: hostile }), { text: [...hostile, ' End.'] }], {
    tools: [plainTool('look', { execute, description: hostile })],
    commands: [{ name: 'local', description: hostile, run: () => hostile }],
    isTTY: false,
  });
  session.stdin.end('go\n/details\n/tools\n/help\n/local\n');
  await session.exited;
  expect(session.output()).toContain('End.');
  expect(session.output()).not.toMatch(/[^\P{Cc}\n]/u);
});
