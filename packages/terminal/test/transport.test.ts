import { transportContract } from '@reins/core/testing';
import { test } from 'vitest';
import { startSession } from './support.ts';

const APPROVAL = /Allow (\w+)\?\n(.*)\nAsked because.*tells the model why\.\n$/s;
const QUESTION = /The model asks:\n {2}(.*)\nYou can answer in your own words\.\n$/;

function argumentsIn(text) {
  const fields = text.replaceAll('\n    │ ', '\0').split('\n');
  return Object.fromEntries(
    fields.map((field) => {
      const [, name, value] = /^ {2}(\w+): (.*)$/s.exec(field);
      return [name, /^\d+$/.test(value) ? Number(value) : value.replaceAll('\0', '\n')];
    }),
  );
}

/** The far end is a person: it knows only what is printed, and answers by typing. */
async function connect(farEnd) {
  const handed = Promise.withResolvers();
  const session = startSession([], { onOpen: handed.resolve });
  async function answer(text) {
    const [approval, question] = [APPROVAL.exec(text), QUESTION.exec(text)];
    if (question) return farEnd.askUser({ question: question[1] }, {});
    if (text.includes('Go on?')) return (await farEnd.onMaxIterations()).action === 'continue' ? 'y' : 'n';
    if (!approval) return undefined;
    const decision = await farEnd.confirmTool({ name: approval[1], arguments: argumentsIn(approval[2]) });
    return decision === true ? 'y' : 'n';
  }
  session.stdout.on('data', (chunk) =>
    answer(String(chunk)).then(
      (line) => line && session.type(line),
      () => session.stdin.end(),
    ),
  );
  await session.ready();
  return (await handed.promise).transport;
}

const NOT_FOR_A_TERMINAL = {
  'delivers every event, in order': 'a person reads a story of the events, not the events',
  'carries a deferral': 'the person answers now, or stops the run',
  'carries edited arguments and the answer to a question': 'the terminal offers no edit of arguments',
};

for (const { name, run } of transportContract(connect)) {
  test(name, ({ skip }) => (name in NOT_FOR_A_TERMINAL ? skip(NOT_FOR_A_TERMINAL[name]) : run()));
}
