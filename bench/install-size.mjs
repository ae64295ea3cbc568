// Installs each peer's minimal set for OpenAI use in a temporary folder; prints its packages and file bytes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// npm adds required peer dependencies, such as zod, by itself.
const MINIMAL = {
  'openai-sdk': ['openai'],
  ai: ['ai', '@ai-sdk/openai'],
  'openai-agents': ['@openai/agents'],
  pi: ['@earendil-works/pi-agent-core', '@earendil-works/pi-ai'],
  langchain: ['langchain', '@langchain/core', '@langchain/openai'],
  mastra: ['@mastra/core'],
  strands: ['@strands-agents/sdk', 'openai'],
};
const readJson = (...path) => JSON.parse(readFileSync(join(...path)));
const { dependencies: pinned, overrides } = readJson(import.meta.dirname, 'package.json');

const rows = {};
for (const [name, packages] of Object.entries(MINIMAL)) {
  const cwd = mkdtempSync(join(tmpdir(), 'install-size-'));
  try {
    const dependencies = Object.fromEntries(packages.map((id) => [id, pinned[id]]));
    writeFileSync(
      join(cwd, 'package.json'),
      JSON.stringify({ dependencies, ...(name === 'strands' && { overrides }) }),
    );
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd });
    const files = readdirSync(join(cwd, 'node_modules'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const bytes = files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0);
    const installed = readJson(cwd, 'node_modules/.package-lock.json').packages;
    rows[name] = { packages: Object.keys(installed).length, MB: Number((bytes / 1e6).toFixed(1)) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
console.table(rows);
