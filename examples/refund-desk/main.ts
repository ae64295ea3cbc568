import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const STEPS = {
  request: 'A clerk asks for a large refund. The run suspends, and its process exits.',
  approve: 'A manager approves in a second process, which dies just after the money has moved.',
  recover: 'A third process asks the payment service what happened, and finishes the turn.',
};

const folder = mkdtempSync(join(tmpdir(), 'refund-desk-'));
for (const [index, [step, story]] of Object.entries(STEPS).entries()) {
  console.log(`${index + 1}. ${story}`);
  const args = [...process.execArgv, join(import.meta.dirname, 'step.ts'), folder, step];
  const { signal, status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (signal) console.log(`   Killed by ${signal}.`);
  if (status) process.exitCode = status;
}
rmSync(folder, { recursive: true });
