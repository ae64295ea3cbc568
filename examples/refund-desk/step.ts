// One process of the tour.
import type { RunResult } from '@reins/core';
import { openDesk } from './desk.ts';

const [folder = '', step] = process.argv.slice(2);
const crash = () => process.kill(process.pid, 'SIGKILL');
const { agent, payments, close } = openDesk(folder, '7', step === 'approve' ? { afterPaying: crash } : {});
const report = ({ status, output, error }: RunResult) => console.log(`   ${status}. ${error ?? output}`.trimEnd());

if (step === 'request') {
  report(await agent.run('Refund order 7.', { context: { user: 'clerk' } }));
} else if (step === 'approve') {
  for (const { callId, name, arguments: args, context } of (await agent.pending()).approvals) {
    console.log(`   ${context.user} asks for ${name} ${JSON.stringify(args)}`);
    report(await agent.resume({ decisions: { [callId]: { approve: true, by: 'manager' } } }));
  }
} else {
  console.log(`   Writes with an unknown outcome: ${(await agent.pending()).writes.length}`);
  report(await agent.resume());
  console.log(`   Refunds in the service's books: ${payments.refunds().length}`);
}
await close();
