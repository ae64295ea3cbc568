import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, plainTool, startSession } from './support.ts';
import { sessionInFolder } from './workspace.ts';

const replace = (file_path, old_text, new_text) => call('replace', { file_path, old_text, new_text });
const create = (file_path, content) => call('write_file', { file_path, content });

test('/undo goes back turn by turn, byte for byte, and the model is told', async () => {
  const original = '\ufefftea 3\r\ncake 5\r\n';
  const script = [
    replace('a.txt', '3', '4'),
    'One.',
    replace('a.txt', '5', '6'),
    create('new/b.txt', 'b'),
    'Two.',
    'Oh.',
  ];
  const session = sessionInFolder(script, { files: { 'a.txt': original } });
  await session.say('first', '+\ufefftea 4');
  await session.ready();
  await session.say('second', 'Two.\n> ');
  await session.say('/diff', '+cake 6\nnew/b.txt (a new file)');
  await session.say('/undo', 'Took back the edits to new/b.txt (removed).\n> ');
  expect([session.read('a.txt'), existsSync(join(session.root, 'new/b.txt'))]).toEqual([
    original.replace('3', '4'),
    false,
  ]);
  await session.say('/undo', 'Took back the edits to a.txt.\n> ');
  expect(session.read('a.txt')).toBe(original);
  await session.say('/undo', 'There is no edit to take back');
  await session.ready();
  await session.say('/diff', 'No edit has changed a file');
  await session.say('third', 'Oh.');
  expect(JSON.stringify(session.requests.at(-1))).toContain('took back your latest edits to: a.txt');
});

test('/undo leaves a file that has changed since, and takes the others back', async () => {
  const script = [replace('a', '1', '2'), replace('b', '1', '2'), 'Done.'];
  const session = sessionInFolder(script, { files: { a: '1', b: '1' } });
  await session.say('go', 'Done.\n> ');
  session.write('a', 'my own work');
  await session.say('/undo', 'Not taken back: a: it has changed since the edit.\n> ');
  expect([session.read('a'), session.read('b')]).toEqual(['my own work', '1']);
  session.write('a', '2');
  await session.say('/undo', 'Took back the edits to a.');
  expect(session.read('a')).toBe('1');
});

test('/undo loses no change that came between two edits, and writes through no new link', async () => {
  const meanwhile = () => {
    session.write('a', '2 and mine');
    return replace('a', '2', '3');
  };
  const session = sessionInFolder([replace('a', '1', '2'), meanwhile, replace('b', '1', '2'), 'Done.'], {
    files: { a: '1', b: '1', other: '' },
  });
  await session.say('go', 'Done.\n> ');
  writeFileSync(join(session.root, 'other'), '2');
  rmSync(join(session.root, 'b'));
  symlinkSync('other', join(session.root, 'b'));
  await session.say('/undo', 'between two edits.\nNot taken back: b');
  expect([session.read('a'), session.read('other')]).toEqual(['3 and mine', '2']);
});

test("a sub-agent's edit is shown and taken back", async () => {
  const delegate = plainTool('delegate', {
    execute: async (_args, { spawn }) => (await spawn({ name: 'helper', input: 'Edit it.' })).output,
  });
  const script = [call('delegate'), replace('a', 'old', 'new'), 'Edited.', 'Done.'];
  const session = sessionInFolder(script, { files: { a: 'old\n' }, tools: [delegate] });
  await session.say('go', 'A sub-agent edited a\n  @@ line 1 @@\n  -old\n  +new');
  await session.ready();
  await session.say('/undo', 'Took back');
  expect(session.read('a')).toBe('old\n');
});

test('a long diff is cut, and /diff has all of it with control characters spelt out', async () => {
  const content = `${Array.from({ length: 400 }, (_, index) => `line ${index}\n`).join('')}\u001b[2J\n`;
  const session = sessionInFolder([create('big', content), 'Done.']);
  await session.say('go', 'more lines. /diff shows them all.');
  expect(session.output()).not.toContain('+line 399');
  await session.say('/diff', '+line 399\n  +\\u001b[2J');
});

test("a project's own /undo still runs, and a host that records no edits says so", async () => {
  const session = startSession([], { commands: [{ name: 'undo', run: () => 'the order is restored' }] });
  await session.say('/undo', 'the order is restored');
  await session.say('/diff', 'This host records no edits');
});
