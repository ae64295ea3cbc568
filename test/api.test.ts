import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, isAbsolute, join, relative } from 'node:path';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packages, root } from '../scripts/lib/workspace.mjs';

const emitted = mkdtempSync(join(tmpdir(), 'reins-api-'));
const snapshotName = ({ folder }) => `${basename(folder)}.d.ts`;

beforeAll(() => {
  const flags = ['--noEmit', 'false', '--emitDeclarationOnly', '--removeComments', '--noCheck', '--outDir', emitted];
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), flags, { cwd: root, encoding: 'utf8' });
  expect(status, stdout).toBe(0);
});
afterAll(() => rmSync(emitted, { recursive: true, force: true }));

/** What the entry points reach, as one module. An entry such as `./testing` appears as a namespace. */
async function publicApi({ folder, exports }) {
  const input = join(emitted, relative(root, folder), 'api.d.ts');
  const lines = Object.entries(exports).map(([path, entry]) => {
    const namespace = path === '.' ? '' : `as ${basename(path)}`;
    return `export * ${namespace} from '${entry['reins-source']}';`;
  });
  writeFileSync(input, lines.join('\n'));
  const { output } = await build({
    input,
    write: false,
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    experimental: { attachDebugInfo: 'none' },
    plugins: [dts({ dtsOnly: true, tsconfig: false, generator: 'oxc' })],
  });
  const onePerLine = (_, indent, opening, names) =>
    [opening, ...names.split(', ').map((name) => `  ${name},`), '}'].map((line) => indent + line).join('\n');
  return `${output[0].code.replace(/^( *)(export (?:type )?\{) (.+) \}/gm, onePerLine).trim()}\n`;
}

test.each(packages)('$name matches api/; if the change is meant, run `pnpm run api`', async (part) => {
  await expect(await publicApi(part)).toMatchFileSnapshot(join(root, 'api', snapshotName(part)));
});

test('api/ holds no package that is gone', () => {
  expect(packages.map(snapshotName)).toEqual(expect.arrayContaining(readdirSync(join(root, 'api'))));
});
