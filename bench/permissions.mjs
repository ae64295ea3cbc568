// The time that one decision takes, for each kind of call. Nothing is run.
import { fileURLToPath } from 'node:url';
import { createPermissionEngine } from '@reins/permissions';

const ROUNDS = 5000;
const engine = createPermissionEngine({
  root: fileURLToPath(new URL('..', import.meta.url)),
  rules: [
    { tool: 'run_shell_command', args: { command: '^pnpm (lint|test)$' }, action: 'allow' },
    { tool: 'run_shell_command', args: { command: '^git clean' }, action: 'deny' },
    { tool: 'read_file', args: { file_path: '^payroll/' }, action: 'deny' },
  ],
});
const calls = {
  'host tool': { name: 'refund', arguments: { order: '7' }, sideEffect: true },
  'file read': { name: 'read_file', arguments: { file_path: 'packages/core/src/index.ts' }, sideEffect: false },
  'shell line': { name: 'run_shell_command', arguments: { command: 'pnpm lint && pnpm test | tail -n 20' } },
};

for (const [kind, call] of Object.entries(calls)) {
  for (let round = 0; round < ROUNDS / 10; round++) await engine.decide(call);
  const start = performance.now();
  for (let round = 0; round < ROUNDS; round++) await engine.decide(call);
  console.log(`${kind}: ${(((performance.now() - start) * 1000) / ROUNDS).toFixed(1)} µs`);
}
