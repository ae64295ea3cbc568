import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, dataFolder, launch, obedientModel } from './support/processes.ts';

const PLUGIN = `export const buildProject = (root) => ({ root, builtins: true, tools: [
  { name: 'report', description: 'Reads.', parameters: { type: 'object' }, execute: ({ on }) => (on + ' ').repeat(9000) },
] });`;

test("a deleted session's text is in no file, not even where a long result was saved", async () => {
  const data = dataFolder();
  writeFileSync(join(data, 'plugin.mjs'), PLUGIN);
  const { stdout: token } = await command(data, 'token', 'acme');
  const { as, url } = await launch(data, ['--plugin', 'plugin.mjs'], (await obedientModel()).env);
  const filesHolding = (text) =>
    readdirSync(data, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
      .map(({ name }) => name);
  const run = (id, input) => as(token)(`sessions/${id}/runs?wait=true`, { input });
  for (const id of ['kept', 'erased']) {
    await as(token)('sessions', { id });
    await run(id, `report {"on":"${id}-secret"}`);
  }
  expect((await run('erased', 'list_directory {"directory_path":".reins/tool-outputs"}')).output).toContain('report_');
  expect(filesHolding('erased-secret')).toContainEqual(expect.stringMatching(/^report_/));

  const init = { method: 'DELETE', headers: { Authorization: `Bearer ${token}` } };
  expect((await fetch(`${url}/v1/sessions/erased`, init)).status).toBe(204);
  expect(filesHolding('erased-secret')).toEqual([]);
  expect(filesHolding('kept-secret')).toContainEqual(expect.stringMatching(/^report_/));
});
