// Reins with a policy of ten rules, all of which judge every call, beside the permission engine and `authorize`.
import { allow, ask, createPolicy, deny, rule } from '@reins/policy';
import { openaiChat } from '@reins/provider-openai';
import { reinsContestant } from '../lib/reins.mjs';

const rules = [
  rule('signed-in', '*', ({ context }) => (context.user ? allow() : deny('Sign in first.'))),
  rule('suspended', '*', ({ context }) => context.suspended === true && deny('This account is suspended.')),
  rule('retired', '*', ({ name }) => name === 'tool_99' && deny('That source is retired.')),
  rule('empty', '*', ({ args }) => args.input.length === 0 && deny('Say what to look up.')),
  rule('long', '*', ({ args }) => args.input.length > 1e6 && ask('That is a long input.', { role: 'manager' })),
  rule('payroll', '*', ({ args }) => args.input.startsWith('payroll:') && ask('That is private.', { count: 2 })),
  rule('address', '*', ({ args }) => /^https?:/.test(args.input) && deny('Addresses cannot be looked up.')),
  rule('outside-text', '*', ({ untrusted }) => untrusted.length > 0 && ask('The agent has read outside text.')),
  rule('closed', '*', ({ now }) => now < Date.UTC(2020, 0) && deny('The service is not open yet.')),
  rule('too-often', '*', async ({ earlier }) => (await earlier('tool_0')).length > 1000 && deny('That is enough.')),
];

export const createSession = reinsContestant(openaiChat, () => ({ extensions: [createPolicy({ rules })] }));
