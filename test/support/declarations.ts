import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, isAbsolute, join, relative } from 'node:path';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { afterAll, beforeAll, expect } from 'vitest';
import { root } from '../../scripts/lib/workspace.mjs';

/**
 * Emits the workspace's declarations for the tests of one file. Gives a function that bundles what a package's entry
 * points reach as one module, in which an entry such as `./testing` is a namespace.
 */
export function useDeclarations({ comments }) {
  const emitted = mkdtempSync(join(tmpdir(), 'reins-api-'));
  beforeAll(() => {
    const flags = ['--noEmit', 'false', '--emitDeclarationOnly', '--noCheck', '--outDir', emitted];
    if (!comments) flags.push('--removeComments');
    const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), flags, { cwd: root, encoding: 'utf8' });
    expect(status, stdout).toBe(0);
  });
  afterAll(() => rmSync(emitted, { recursive: true, force: true }));

  return async ({ folder, exports }) => {
    const input = join(emitted, relative(root, folder), 'api.d.ts');
    const lines = Object.entries(exports).map(([path, entry]) => {
      const namespace =
        path === '.' ? '' : `as ${basename(path).replace(/-(.)/g, (_, letter) => letter.toUpperCase())}`;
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
    return output[0].code;
  };
}
