import { expect, test, vi } from 'vitest';
import { call, heldReply, plainTool, startSession } from './support.ts';

function payingSession(script, { tool, ...options } = {}) {
  const execute = vi.fn(() => 'paid');
  const session = startSession(script, {
    tools: [plainTool('pay', { sideEffect: true, execute, ...tool })],
    ...options,
  });
  return { session, execute };
}

test('an approval shows the arguments and the rule, and a yes runs the call once', async () => {
  const permissionEngine = {
    decide: () => ({ action: 'ask', reason: 'Money moves.', source: 'user', rule: 'rule 2' }),
  };
  const { session, execute } = payingSession([call('pay', { to: 'A', amount: 5 }), 'Paid.'], { permissionEngine });
  await session.say('pay A', 'Allow pay?\n  to: A\n  amount: 5\nAsked because: Money moves. [user: rule 2]');
  expect(execute).not.toHaveBeenCalled();
  await session.say('y', 'Paid.');
  expect(execute).toHaveBeenCalledOnce();
});

test('"this session" is offered when the engine can remember it', async () => {
  let remembered = false;
  const permissionEngine = {
    decide: () => ({ action: remembered ? 'allow' : 'ask', reason: 'Money moves.' }),
    remember() {
      remembered = true;
    },
  };
  const { session, execute } = payingSession([call('pay'), call('pay'), 'Paid twice.'], { permissionEngine });
  await session.say('pay', 'for this session');
  await session.say('s', 'Paid twice.');
  expect(execute).toHaveBeenCalledTimes(2);
});

test('a no can carry a reason for the model', async () => {
  const { session, execute } = payingSession([call('pay'), 'Fine.']);
  await session.say('pay', 'Allow pay?');
  await session.say('n wrong account', 'Fine.');
  expect(execute).not.toHaveBeenCalled();
  expect(JSON.stringify(session.requests[1].messages.at(-1))).toContain('wrong account');
});

test('neither a queued yes nor a sentence that starts with one approves', async () => {
  const held = heldReply();
  const { session, execute } = payingSession([held.step]);
  await session.say('pay', 'Working');
  await session.say('y', 'Queued (1)');
  held.release(call('pay'));
  await session.see('Allow pay?');
  await session.say('yes, and also check the rest', 'still needs one of its answers');
  await session.say('/stop', 'Stopped.');
  expect(execute).not.toHaveBeenCalled();
});

test('a yes that was piped in ahead of the question does not approve', async () => {
  const { session, execute } = payingSession([call('pay'), 'Not paid.', 'Yes to what?'], { isTTY: false });
  session.stdin.end('pay\ny\n');
  await session.exited;
  expect(session.output()).toContain('Not paid.');
  expect(execute).not.toHaveBeenCalled();
});

test('a yes that is piped in after the question does', async () => {
  const { session, execute } = payingSession([call('pay'), 'Paid.'], { isTTY: false });
  await session.say('pay', 'Allow pay?');
  await session.say('y', 'Paid.');
  expect(execute).toHaveBeenCalledOnce();
});

test('an edit shows as a diff, and /details has the part that was cut', async () => {
  const added = Array.from({ length: 300 }, (_, index) => `line ${index}\n`).join('');
  const preview = () => ({ kind: 'diff', path: 'a.txt', oldText: 'keep\nold\n', newText: `keep\n${added}` });
  const { session } = payingSession([call('pay')], { tool: { preview } });
  await session.say('edit', '  a.txt\n  @@ line 1 @@\n   keep\n  -old\n  +line 0');
  await session.see('more lines. /details');
  expect(session.output()).not.toContain('+line 299');
  await session.say('/details', '+line 299');
});

test('characters that would hide part of a call are spelt out', async () => {
  const { session } = payingSession([call('pay', { to: 'A\r\u001b[2KB\u202e' })]);
  await session.say('pay', 'to: A\\u000d\\u001b[2KB\\u202e');
});

test('questions from parallel calls are put one at a time', async () => {
  const ask = plainTool('ask', { execute: (question, { askUser }) => askUser(question) });
  const calls = [
    {
      name: 'ask',
      arguments: { question: 'Colours?', options: ['red', 'green', 'blue'], multiple: true, allowCustom: false },
    },
    { name: 'ask', arguments: { question: 'Name?' } },
  ];
  const session = startSession([{ calls }, 'Thanks.'], { tools: [ask] });
  await session.say('go', 'Colours?\n  1  red');
  expect(session.output()).not.toContain('The model asks:\n  Name?');
  await session.say('1, 3', 'The model asks:\n  Name?');
  await session.say('Anything', 'Thanks.');
  expect(session.requests[1].messages.slice(-2).map(({ content }) => content[0].text)).toEqual([
    'red, blue',
    'Anything',
  ]);
});

test('at the iteration limit the person decides', async () => {
  const script = [call('look', { page: 1 }), call('look', { page: 2 })];
  const session = startSession(script, { tools: [plainTool('look')], limits: { maxIterations: 1 } });
  await session.say('go', 'Go on?');
  await session.say('y', 'Go on?');
  await session.say('n', 'max_iterations');
});
