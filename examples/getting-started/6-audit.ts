import { readAudit } from '@reins/core';
import { sessionStore } from './desk.ts';

for (const { name, arguments: args, requestedBy, rules, answers, outcome } of await readAudit(
  sessionStore,
  'order-7',
)) {
  const approvers = answers.map(({ by }) => by);
  console.log(
    `${name} ${JSON.stringify(args)}: asked by ${requestedBy}, rule ${rules}, approved by ${approvers}, ${outcome}`,
  );
}
