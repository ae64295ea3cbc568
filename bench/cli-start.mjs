// How long `reins --help` takes beside an empty Node script. It runs the built command, so build first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const ROUNDS = 41;
const folder = mkdtempSync(join(tmpdir(), 'reins-bench-'));
writeFileSync(join(folder, 'empty.mjs'), '');
const commands = [[join(folder, 'empty.mjs')], [join(import.meta.dirname, '../apps/cli/bin/reins.js'), '--help']];

const times = commands.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, args] of commands.entries()) {
    const start = performance.now();
    execFileSync(process.execPath, args);
    times[index].push(performance.now() - start);
  }
}
rmSync(folder, { recursive: true });

const [empty, help] = times.map((samples) => samples.sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(`empty script ${empty.toFixed(1)} ms, reins --help ${help.toFixed(1)} ms: ${(help / empty).toFixed(2)}x`);
