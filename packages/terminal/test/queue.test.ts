import { ModelError } from '@reins/core';
import { expect, test } from 'vitest';
import { call, heldReply, lastInput, plainTool, startSession } from './support.ts';

const echo = (request) => `Heard ${lastInput(request)}.`;

async function busySession(later, options) {
  const held = heldReply();
  const session = startSession([held.step, ...later], options);
  await session.say('first', 'Working');
  return { session, release: held.release };
}

test('messages typed during a run go out in order when it ends', async () => {
  const { session, release } = await busySession([echo, echo]);
  await session.say('second', 'Queued (1)');
  await session.say('third', 'Queued (2)');
  await session.say('/queue', '1. second\n2. third');
  release('Finished.');
  await session.see('Heard second.');
  await session.see('Heard third.');
});

test('the queue takes 8 messages of 40 KB, counted in bytes', async () => {
  const { session } = await busySession([]);
  await session.say('語'.repeat(14_000), 'over 40 KB');
  await session.say('x'.repeat(40 * 1024), 'Queued (1)');
  for (let place = 2; place <= 8; place++) await session.say(`message ${place}`, `Queued (${place})`);
  await session.say('one too many', '8 messages are waiting already');
  await session.say('/drop 9', 'a number from 1 to 8');
  await session.say('/drop 2', 'Dropped: message 2');
  await session.say('/drop', 'Dropped: message 8');
  await session.say('/drop all', 'Dropped 6 messages');
});

test('a cancel pauses the queue until /next, and a new message does not wake it', async () => {
  const { session } = await busySession([echo, echo]);
  await session.say('queued', 'Queued (1)');
  await session.say('/stop', 'The queue is paused');
  await session.say('fresh', 'Heard fresh.');
  await session.see('The queue is paused');
  expect(session.requests).toHaveLength(2);
  await session.say('/next', 'Heard queued.');
});

test('a failure pauses the queue', async () => {
  const { session, release } = await busySession([]);
  await session.say('queued', 'Queued (1)');
  release(new ModelError('provider_unavailable', 'The provider is down.'));
  await session.see('(provider_unavailable). The provider is down.');
  await session.see('The queue is paused');
  await session.say('/exit', 'Never sent: queued');
  expect(session.requests).toHaveLength(1);
});

test('a command is never queued, and only a read-only one runs during a turn', async () => {
  const commands = [
    { name: 'peek', readOnly: true, run: () => 'peeked' },
    { name: 'poke', run: () => 'poked' },
  ];
  const { session, release } = await busySession([], { commands });
  await session.say('/peek', 'peeked');
  await session.say('/status', 'writing');
  for (const line of ['/poke', '/clear', '/model other']) await session.say(line, 'commands are not queued');
  await session.say('/nonsense', 'There is no command /nonsense');
  await session.say('/queue', 'The queue is empty');
  release('Finished.');
  await session.see('Finished.\n> ');
  expect(session.output()).not.toContain('poked');
});

test('/steer reaches the model before its next step', async () => {
  const { session, release } = await busySession([echo], { tools: [plainTool('look')] });
  await session.say('/steer be brief', 'will read that');
  release(call('look'));
  await session.see('Heard be brief.\n> ');
  await session.say('/steer again', 'No turn is running');
});

test('/stop waits for a tool to clean up', async () => {
  const cleanup = Promise.withResolvers();
  const execute = (_args, { signal, output }) => {
    output('started\n');
    signal.addEventListener('abort', () => output('cleaning\n'));
    return cleanup.promise;
  };
  const session = startSession([call('slow')], { tools: [plainTool('slow', { execute })] });
  await session.say('go', '│ started');
  session.type('/stop');
  await session.say('/status', 'stopping');
  expect(session.output()).not.toContain('Stopped.');
  cleanup.resolve('cleaned');
  await session.see('Stopped.');
});

test('/stop frees the terminal from a command that hangs', async () => {
  const session = startSession(['Still here.'], { commands: [{ name: 'hang', run: () => new Promise(() => {}) }] });
  session.type('/hang');
  await session.say('/stop', 'Stopped.\n> ');
  await session.say('hello', 'Still here.');
});

test('piped lines run one after another, however many there are, and the end of input leaves', async () => {
  const messages = Array.from({ length: 12 }, (_, index) => `m${index}`);
  const session = startSession(
    messages.map(() => echo),
    { isTTY: false },
  );
  session.stdin.end(`${messages.join('\r\n')}\r\n/clear\n/exit\nnever\n`);
  expect(await session.exited).toBe(0);
  expect(session.requests.map(lastInput)).toEqual(messages);
  expect(session.output()).toContain('Heard m11.\n> /clear\nThe conversation is cleared');
});

test('a program at the other end of a pipe can queue and stop as a person does', async () => {
  const { session } = await busySession([], { isTTY: false });
  await session.say('second', 'Queued (1)');
  await session.say('/stop', 'Stopped.');
});
