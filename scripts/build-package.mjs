// Builds the package in the current folder: a bundle for each entry of its exports map, then its declarations.
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { build } from 'rolldown';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.values(exports).filter((entry) => entry['reins-source']);

rmSync('dist', { recursive: true, force: true });
await build({
  input: Object.fromEntries(entries.map((entry) => [basename(entry.default, '.js'), entry['reins-source']])),
  platform: 'node',
  external: (id) => !id.startsWith('.') && !isAbsolute(id),
  output: { dir: 'dist', comments: false },
});
execSync('tsc', { stdio: 'inherit' });
