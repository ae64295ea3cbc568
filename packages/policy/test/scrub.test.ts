import { ConfigError, inMemorySessionStore, ToolError } from '@reins/core';
import { cardNumbers, scrub } from '@reins/policy';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { calling, desk } from './support/desk.ts';

const clean = (text, ...patterns) =>
  scrub(...(patterns.length ? patterns : [cardNumbers])).filterText(text, { source: 'input' });

test.each([
  '4111111111111111',
  '4111 1111 1111 1111',
  '5555-5555-5555-4444',
  '4111 - 1111 - 1111 - 1111',
  '4111 1111-1111 1111',
  '3782 822463 10005',
  '3056 930902 5904',
  '4222222222222',
  '6205 5000 0000 0000 004',
  '41 11 11 11 11 11 11 11',
  '4111\u00a01111\u202f1111\u20131111',
  '4111\u200b1111\u{e0020}11111111',
  '４１１１　１１１１　１１１１　１１１１',
])('%s is a card number', (card) => {
  expect(clean(`Use card:${card}, please.`)).toBe('Use card:[card number], please.');
});

test.each([
  '4111 1111 1111 1112',
  '411111111117',
  '41111111111111111111111111',
  '1700000000004',
  '0000 0000 0000 0000',
  '0.4111111111111111',
  '2024-05-15 2024-05-18',
  '1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25',
])('%s is left alone', (text) => {
  expect(clean(text)).toBe(text);
});

test('no digit of a card survives, whatever numbers stand beside it', async () => {
  const numbers = fc.array(fc.nat(99_999), { maxLength: 4 });
  const card = fc.constantFrom('4242 4242 4242 4242', '4242424242424242', '4242-4242-4242-4242');
  const property = fc.property(numbers, card, numbers, (before, written, after) => {
    fc.pre(![...before, ...after].some((number) => `${number}`.includes('42')));
    expect(clean([...before, written, ...after].join(' '))).not.toContain('42');
  });
  await fc.assert(property, { seed: 14, numRuns: 500 });
});

test('JSON stays JSON, and its escapes hide nothing', () => {
  const json = '{"n": 4111111111111111, "s": "4111\\u00a01111\\t1111 1111", "to": "Hi\\nann@example.com", "x": 1.50}';
  expect(clean(json, cardNumbers, /\b\w{1,64}@example\.com/)).toBe(
    '{"n": "[card number]", "s": "[card number]", "to": "Hi\\n[redacted]", "x": 1.50}',
  );
  expect(clean('{"pin":"1234"}', /(?<="pin":")\d+/)).toBe('{"pin":"[redacted]"}');
});

test('a RegExp applies everywhere whatever its flags, and overlapping patterns leave nothing', () => {
  expect(clean('a KEY-1 key-2', /key-\d/iy, /z*/)).toBe('a [redacted] [redacted]');
  expect(clean('4111 1111 1111 1111.', /^\d{4}/, cardNumbers)).toBe('[redacted].');
});

test.each(['4', '4 ', '4444 ', '4444-444 ', ' ', '"\\', '[4,'])('a megabyte of "%s" is got through', (unit) => {
  expect(clean(`${unit.repeat(1e6 / unit.length)}, 4111111111111111`)).toMatch(/, \[card number\]$/);
});

test('JSON with millions of escapes is got through', () => {
  const json = JSON.stringify([`${'\n'.repeat(5e6)}4111111111111111`]);
  expect(clean(json).slice(-17)).toBe('\\n[card number]"]');
});

test('a card in the input, a result or an error reaches neither the model, the journal nor an event', async () => {
  const card = '4242 4242 4242 4242';
  const sessionStore = inMemorySessionStore();
  const { agent, llmClient, events } = desk(scrub(cardNumbers), {
    sessionStore,
    sessionId: 'one',
    tools: [{ name: 'wallet', description: 'Reads.', parameters: {}, execute: () => ({ card }) }],
    refund: { execute: () => Promise.reject(new ToolError(`${card} was declined.`)) },
    script: [calling('wallet'), calling('refund'), 'Done.'],
  });
  await agent.run(`Refund ${card}.`);
  expect(JSON.stringify(llmClient.requests.at(-1).messages).match(/\[card number\]/g)).toHaveLength(3);
  expect(JSON.stringify([llmClient.requests, events, await sessionStore.read('one')])).not.toContain('4242 4242');
});

test.each([[[]], [['4242']], [[undefined]]])('scrub refuses the patterns %j', (patterns) => {
  expect(() => scrub(...patterns)).toThrow(ConfigError);
});
