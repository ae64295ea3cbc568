// Builds packages, by default the one in the current folder: a bundle for each entry of the exports map, then declarations.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { readManifest } from './lib/workspace.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'bundle-only': { type: 'boolean' } } });

/** A module named `*.inline.ts` runs now, and only the value of its default export goes into the bundle. */
const inlineValues = {
  name: 'inline-values',
  load: {
    filter: { id: /\.inline\.ts$/ },
    handler: async (id) => `export default ${JSON.stringify((await import(pathToFileURL(id))).default)};`,
  },
};

async function bundle(folder) {
  const entries = Object.values(readManifest(folder).exports);
  rmSync(join(folder, 'dist'), { recursive: true, force: true });
  await build({
    cwd: folder,
    input: Object.fromEntries(entries.map((entry) => [basename(entry.default, '.js'), entry['reins-source']])),
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    plugins: [inlineValues],
    output: { dir: join(folder, 'dist'), comments: false },
  });
}

for (const folder of positionals.length ? positionals : ['.']) {
  await bundle(resolve(folder));
  if (values['bundle-only']) continue;
  const { status } = spawnSync('tsc --noEmitOnError', { cwd: folder, shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}
