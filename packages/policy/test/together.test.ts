// Rules, limits and filters, each met together with an edit, a retry, a restart or another extension.
import { inMemorySessionStore, textOf, tool } from '@reins/core';
import {
  allow,
  ask,
  backtest,
  cardNumbers,
  deny,
  inMemoryLimitStore,
  limit,
  quarantine,
  rule,
  scrub,
} from '@reins/policy';
import { describe, expect, test } from 'vitest';
import { calling, DAY, denial, desk, policyOf } from './support/desk.ts';

const CARD = '4242 4242 4242 4242';
const MARIA = { approve: true, by: 'maria', roles: ['manager'] };
const parameters = { type: 'object' };
const daily = (max, more) =>
  limit('daily', 'refund', { amount: ({ args }) => args.amount, max, windowMs: DAY, ...more });
const sentTo = ({ requests }) => JSON.stringify(requests);

describe.each([false, true])('when no rule allows the write, and askUnlessAllowed is %s', (askUnlessAllowed) => {
  const above = ask('That is over the limit.', { role: 'manager', editable: ['amount'] });
  const options = { authorize: undefined, askUnlessAllowed };

  test('a manager who lowers the amount to fit is not asked a second time', async () => {
    const { refund, answer, paid } = desk(policyOf([daily(500, { above })]), options);
    const { status } = await answer(await refund(600), { ...MARIA, arguments: { amount: 400 } });
    expect([status, paid]).toEqual(['completed', [400]]);
  });

  test('a yes still holds when the window has moved on meanwhile', async () => {
    let time = 0;
    const { refund, answer, paid } = desk(policyOf([daily(500, { above })], { now: () => time }), options);
    await answer(await refund(400), true);
    const waiting = await refund(300);
    time += DAY;
    await answer(waiting, MARIA);
    expect(paid).toEqual([400, 300]);
  });
});

describe('an agent with several', () => {
  test('policies obeys the strictest', async () => {
    const lenient = policyOf([rule('any', 'refund', () => allow())]);
    const strict = policyOf([rule('small', 'refund', ({ args }) => args.amount > 5 && deny('Too much.'))]);
    expect(denial(await desk([lenient, strict]).refund(6))).toBe('Too much.');
  });

  test('policies counts a limit that they share once', async () => {
    const store = inMemoryLimitStore();
    const { refund, paid } = desk([policyOf([daily(10)], { store }), policyOf([daily(10)], { store })]);
    for (const amount of [6, 6, 4]) await refund(amount);
    expect(paid).toEqual([6, 4]);
  });

  test('scrubs applies them all', async () => {
    const { agent } = desk([scrub(cardNumbers), scrub(/secret/)]);
    expect(await agent.filterText(`secret ${CARD}`)).toBe('[redacted] [card number]');
  });
});

describe('an idempotent write whose first attempt is unknown', () => {
  /** The service does not answer until `service.isUp`. */
  function flaky(extensions, options) {
    const service = { isUp: false };
    const execute = () => (service.isUp ? { paid: true } : Promise.reject(new Error('The line is down.')));
    return { service, ...desk(extensions, { refund: { idempotent: true, execute }, ...options }) };
  }

  test('counts in the window in which it is repeated', async () => {
    let time = 0;
    const { agent, refund, service } = flaky(policyOf([daily(10)], { now: () => time }));
    await refund(8);
    time += 2 * DAY;
    service.isUp = true;
    expect((await agent.resume()).status).toBe('completed');
    expect(denial(await refund(7))).toContain('8 of 10');
  });

  test('is one write to a backtest, as it is to the gate', async () => {
    const sessionStore = inMemorySessionStore();
    const { refund, answer, service } = flaky([], { sessionStore });
    await refund(8);
    service.isUp = true;
    await answer(await refund(8), true);
    await refund(2);
    const twice = rule('twice', 'refund', async ({ earlier }) => (await earlier('refund')).length > 1 && deny('No.'));
    const { calls } = await backtest(policyOf([daily(10), twice]), sessionStore);
    expect(calls.map(({ action }) => action)).toEqual([undefined, undefined, undefined]);
  });
});

describe('a card number stays from the model when it is in', () => {
  test.each([
    ['succeeds', {}],
    ['is denied', { authorize: () => false }],
    ['is unknown', { refund: { execute: () => Promise.reject(new Error('The line is down.')) } }],
  ])("the arguments of a host's call that %s", async (_, options) => {
    const { agent, refund, llmClient } = desk(scrub(cardNumbers), { script: ['Noted.', 'Noted.'], ...options });
    await refund(5, { card: CARD });
    await agent.run('What happened?');
    await agent.clear();
    await agent.run('And now?');
    expect(sentTo(llmClient)).toContain('[card number]');
    expect(sentTo(llmClient)).not.toContain(CARD);
    expect((await agent.audit())[0].arguments.card).toBe(CARD);
  });

  test("an approver's edit, which the tool still gets whole", async () => {
    const cards = [];
    const { agent, answer, llmClient } = desk(scrub(cardNumbers), {
      script: [calling('refund', { amount: 5 }), 'Done.'],
      refund: { execute: ({ card }) => void cards.push(card) },
      authorize: () => 'ask',
    });
    await answer(await agent.run('Refund it.'), { approve: true, arguments: { amount: 5, card: CARD } });
    expect(cards).toEqual([CARD]);
    expect(sentTo(llmClient)).not.toContain(CARD);
  });

  test('a restored summary', async () => {
    const { agent, llmClient } = desk(scrub(cardNumbers), { script: ['Hello.'] });
    await agent.restore({ summary: `The customer paid with ${CARD}.` });
    await agent.run('Hello.');
    expect(sentTo(llmClient)).toContain('paid with [card number]');
  });
});

test("a card number in a tool's question stays out of the journal", async () => {
  const sessionStore = inMemorySessionStore();
  const question = { question: `Use ${CARD}?`, header: CARD, options: [CARD, 'Another'] };
  const choose = tool({
    name: 'choose',
    description: 'Asks.',
    parameters,
    execute: (_, { askUser }) => askUser(question),
  });
  const transport = { askUser: () => ({ defer: true }) };
  const { agent, call } = desk(scrub(cardNumbers), { tools: [choose], sessionStore, transport });
  await call('choose');
  expect((await agent.pending()).questions[0].question.options).toEqual(['[card number]', 'Another']);
  expect(JSON.stringify(await sessionStore.read(agent.sessionId))).not.toContain(CARD);
});

test("a card number in a quarantined tool's error stays out of the log", async () => {
  const execute = () => Promise.reject(new Error(`Cannot parse ${CARD}.`));
  const read = tool({ name: 'read_email', description: 'Reads.', parameters, untrusted: true, execute });
  const tools = [quarantine(read, { output: { type: 'boolean' }, instructions: 'Is it a complaint?' })];
  const { call, logged } = desk(scrub(cardNumbers), { tools });
  await call('read_email');
  expect(logged).toEqual(['The quarantined tool read_email failed. Cannot parse [card number].']);
});

test.each([
  ['shortened for the model', [{ isShortened: true }], { id: 7, items: [2, 1] }],
  ['replaced', [{}], 'Part 0.'],
  ['shortened and then replaced', [{ isShortened: true }, {}], 'Part 1.'],
])('what rules read of a result that was %s', async (_, replacements, expected) => {
  const hooks = replacements.map((flags, n) => ({
    name: `hook-${n}`,
    afterExecute: (_call, result) => ({ ...result, content: [{ type: 'text', text: `Part ${n}.` }], ...flags }),
  }));
  let seen: unknown;
  const spy = rule('spy', 'refund', async ({ earlier }) => {
    seen = (await earlier('get_order'))[0].result;
  });
  const { agent, refund, llmClient } = desk([...hooks, policyOf([spy])], {
    script: [calling('get_order', { id: 7 }), 'Done.'],
  });
  await agent.run('Look it up.');
  await refund(1);
  expect(seen).toEqual(expected);
  expect(textOf(llmClient.requests[1].messages.at(-1).content)).toMatch(/^Part/);
});
