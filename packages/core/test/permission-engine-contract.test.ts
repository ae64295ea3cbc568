import { permissionEngineContract } from '@reins/core/testing';
import { describe, expect, test } from 'vitest';

const denied = { name: 'drop_database', arguments: {}, sideEffect: true };

function soundEngine() {
  const answers = new Map();
  return {
    mode: 'workspace-write',
    keyOf: (call) => `${call.sessionId} ${call.name}`,
    setMode(mode) {
      this.mode = mode;
    },
    remember(call, action) {
      answers.set(this.keyOf(call), action);
    },
    isLocked(call) {
      return call.sideEffect && ['read-only', 'plan'].includes(this.mode);
    },
    isForbidden: (call) => call.name === denied.name,
    decide(call) {
      if (this.isLocked(call) || this.isForbidden(call)) return { action: 'deny', reason: 'Not allowed.' };
      const action = answers.get(this.keyOf(call));
      return action && { action, reason: 'Remembered.' };
    },
  };
}

describe.each([
  ['a full engine', { create: soundEngine, denied }],
  ['an engine with no opinions', { create: () => ({ decide() {} }) }],
])('%s', (_name, subject) => {
  for (const { name, run } of permissionEngineContract(subject)) test(name, run);
});

let calls = 0;

test.each([
  ['gives no reason', { decide: () => ({ action: 'ask' }) }, 'reasoned decision'],
  ['answers with a boolean', { decide: () => true }, 'reasoned decision'],
  ['changes the arguments', { decide: (call) => void Object.assign(call.arguments, { seen: true }) }, 'frozen calls'],
  [
    'logs arguments',
    { decide: (call) => ({ action: 'ask', reason: 'Why not.', rule: JSON.stringify(call) }) },
    'source and rule',
  ],
  ['wavers', { decide: () => ({ action: calls++ % 2 ? 'ask' : 'allow', reason: 'A whim.' }) }, 'asked again'],
  ['ignores setMode', { setMode() {} }, 'reports the mode'],
  ['writes in plan mode', { isLocked: () => false }, 'denies writes'],
  ['remembers across sessions', { keyOf: (call) => call.name }, 'that session alone'],
  ['remembers across tools', { keyOf: (call) => call.sessionId }, 'that session alone'],
  ['lets a remembered answer lift a deny', { isForbidden: () => false }, 'lift a deny'],
])('the kit fails an engine that %s', async (_fault, change, caseName) => {
  const cases = permissionEngineContract({ create: () => ({ ...soundEngine(), ...change }), denied });
  await expect(cases.find(({ name }) => name.includes(caseName)).run()).rejects.toThrow();
});
