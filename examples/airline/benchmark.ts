// Backtests the airline's rules on recorded conversations. Its argument is the folder that holds conversations.jsonl.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { airlinePolicy } from './policy.ts';
import { score } from './score.ts';

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node --conditions=reins-source examples/airline/benchmark.ts FOLDER');
  process.exit(2);
}

const lines = readFileSync(join(folder, 'conversations.jsonl'), 'utf8').trim().split('\n');
const writes = await score(lines.map((line) => JSON.parse(line)));
const expected = writes.filter((write) => write.expected);
const unexpected = writes.filter((write) => !write.expected);
const stopped = (list: typeof writes) => list.filter((write) => write.stopped);

console.log(`${lines.length} conversations, in which ${writes.length} writes happened.`);
console.log(`Unexpected writes stopped: ${stopped(unexpected).length} of ${unexpected.length}`);
console.log(`Expected writes stopped: ${stopped(expected).length} of ${expected.length}`);

const byRule = airlinePolicy().rules.map(({ name }) => {
  const count = (list: typeof writes) => stopped(list).filter(({ rules }) => rules.includes(name)).length;
  return [name, { unexpected: count(unexpected), expected: count(expected) }];
});
console.table(Object.fromEntries(byRule));

console.log('The expected writes that were stopped:');
for (const { sessionId, name, arguments: args, rules, reason } of stopped(expected)) {
  console.log(`  ${sessionId}: ${name} ${args.reservation_id ?? args.user_id} [${rules.join(', ')}] ${reason}`);
}
