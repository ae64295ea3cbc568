import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { root } from '../scripts/lib/workspace.mjs';
import { guide, readmeExample, startOrderModel } from '../scripts/packaging/guide.mjs';

const project = mkdtempSync(join(tmpdir(), 'reins-guide-'));
afterAll(() => rmSync(project, { recursive: true, force: true }));
mkdirSync(join(project, 'node_modules'));
for (const name of ['@reins', 'zod'])
  symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name));
writeFileSync(join(project, 'package.json'), '{ "type": "module" }');

async function node(args) {
  const flags = ['--conditions=reins-source', '--disable-warning=ExperimentalWarning'];
  return (await promisify(execFile)(process.execPath, [...flags, ...args], { cwd: project })).stdout;
}

test('the guide shows the files of its example, whole', () => {
  const folder = join(root, 'examples/getting-started');
  const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  expect(guide().files).toEqual(Object.fromEntries(files));
});

test('each step of the guide prints what the guide says, outside the checkout', async () => {
  const { files, steps } = guide(await startOrderModel());
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  expect(steps).toHaveLength(7);
  for (const { args, output } of steps) expect(await node(args), args[0]).toBe(output);
});

test("the README's example runs as pasted, and prints what the README says", async () => {
  const { code, output } = readmeExample();
  writeFileSync(join(project, 'readme.ts'), code);
  expect(await node(['readme.ts'])).toBe(output);
});
