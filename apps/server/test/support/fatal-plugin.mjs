import { appendFileSync } from 'node:fs';
import { allow, ask, cardNumbers, createPolicy, rule, scrub } from '@reins/policy';

/** A payment of 13 kills the server just after the money has moved. */
export const buildProject = (root) => ({
  root,
  tools: [
    {
      name: 'pay',
      description: 'Moves money.',
      parameters: { type: 'object', properties: { to: { type: 'string' }, amount: { type: 'number' } } },
      sideEffect: true,
      execute({ amount }) {
        appendFileSync(`${root}/payments`, `${amount}\n`);
        if (amount === 13) process.kill(process.pid, 'SIGKILL');
        return 'Charged to 4242 4242 4242 4242.';
      },
    },
  ],
  extensions: [
    scrub(cardNumbers),
    createPolicy({
      rules: [rule('size', 'pay', ({ args }) => (args.amount > 100 ? ask(`${args.to} gets a lot.`) : allow()))],
    }),
  ],
});
