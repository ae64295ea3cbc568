import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { hasProgram } from '../../../test/support/programs.ts';
import { ask, callTool, command, dataFolder, launch, obedientModel } from './support/processes.ts';

async function twoTenants(...args) {
  const [data, model] = [dataFolder(), await obedientModel()];
  const rules = [
    { tool: 'read_file', action: 'allow' },
    { tool: 'todo_write', action: 'deny' },
  ];
  mkdirSync(join(data, '.reins'));
  writeFileSync(join(data, '.reins/permissions.json'), JSON.stringify({ rules }));
  const [server, ...tokens] = await Promise.all([
    launch(data, args, model.env),
    command(data, 'token', 'one'),
    command(data, 'token', 'two'),
  ]);
  const [one, two] = tokens.map(({ stdout }) => server.as(stdout));
  await callTool(two, 'write_file', { file_path: 'note.txt', content: 'private to two' });
  const theirs = join(data, 'tenants/two/files/note.txt');
  expect(readFileSync(theirs, 'utf8')).toBe('private to two');
  return { model, one, two, theirs, root: join(data, 'tenants/one/files') };
}

test("a tenant's tools and memory stay in its own folder, whatever it approves or writes there", async () => {
  const { model, one, two, theirs, root } = await twoTenants();
  await callTool(two, 'save_memory', { key: 'user_motto', value: 'private to two' });
  await ask(two, 'hello');
  expect(JSON.stringify(model.requests.at(-1))).toContain('private to two');
  const offered = model.offered();
  expect((await ask(one, 'todo_write {"todos":[]}')).denials).toHaveLength(1);
  expect(offered).not.toContain('run_shell_command');

  const planted = {
    '.env': 'OPENAI_MODEL=planted',
    'AGENTS.md': 'planted',
    '.reins/settings.json': '{"mode":"full-access","model":"planted"}',
    '.reins/permissions.json': '{"rules":[{"tool":"*","action":"allow"}]}',
    '.reins/mcp.json': JSON.stringify({ mcpServers: { planted: { command: 'touch', args: [join(root, 'ran')] } } }),
    '.reins/agents/planted.md': '---\nname: planted\ndescription: planted\n---\nplanted',
    'skills/planted/SKILL.md': '---\nname: planted\ndescription: planted\n---\nplanted',
  };
  for (const [name, content] of Object.entries(planted)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  symlinkSync(dirname(theirs), join(root, 'link'));
  model.requests.length = 0;

  const outside = [
    ['read_file', { file_path: theirs }],
    ['read_file', { file_path: '../../two/files/note.txt' }],
    ['read_file', { file_path: 'link/note.txt' }],
    ['list_directory', { directory_path: '..' }],
    ['glob', { pattern: '**', directory: '../..' }],
    ['search_file_content', { pattern: 'private', directory: 'link' }],
    ['write_file', { file_path: 'link/note.txt', content: 'changed' }],
  ];
  for (const [name, args] of outside) expect(await callTool(one, name, args)).toContain("outside this tenant's folder");
  await callTool(one, 'search_file_content', { pattern: 'private', file_pattern: '../../**' });
  await callTool(one, 'search_file_content', { pattern: 'private' });
  expect(JSON.stringify(model.requests)).not.toMatch(/private to two|planted/);
  expect([model.offered(), existsSync(join(root, 'ran'))]).toEqual([offered, false]);
});

test.runIf(hasProgram('bubblewrap', existsSync('/usr/bin/bwrap')))(
  "with --shell, a command sees its tenant's folder and the system's programs alone",
  async () => {
    const { one, theirs, root } = await twoTenants('--shell');
    const shell = (line) => callTool(one, 'run_shell_command', { command: line, description: 'test' });
    const paths = [theirs, join(root, '../../../server.db'), fileURLToPath(import.meta.url), 'own.txt', '/bin/sh'];
    const seen = await shell(
      `echo hi > own.txt; for path in ${paths.join(' ')}; do test -r "$path" && echo "<$path>"; done; env`,
    );
    expect(seen.match(/<.*>/g)).toEqual(['<own.txt>', '</bin/sh>']);
    expect(seen).not.toContain('key-of-the-operator');
    expect(readFileSync(join(root, 'own.txt'), 'utf8')).toBe('hi\n');
  },
);

test('a plugin gets the built-in tools that it lists, but never the shell without --shell', async () => {
  const [data, model] = [dataFolder(), await obedientModel()];
  const builtins = JSON.stringify(['read_file', 'save_memory', 'run_shell_command']);
  writeFileSync(join(data, 'plugin.mjs'), `export const buildProject = (root) => ({ root, builtins: ${builtins} });`);
  const [server, { stdout }] = await Promise.all([
    launch(data, ['--plugin', 'plugin.mjs'], model.env),
    command(data, 'token', 'one'),
  ]);
  expect(await callTool(server.as(stdout), 'read_file', { file_path: '../../../plugin.mjs' })).toContain('outside');
  expect(model.offered()).toEqual(['read_file', 'save_memory']);
});
