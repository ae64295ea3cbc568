import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../src/index.ts';
import { call, modelServer } from './support/model-server.ts';
import { NODE, REINS, TICKET_DESK, workspace } from './support/workspace.ts';

const withPreload = (source) => ({
  command: [...NODE, '--import', `data:text/javascript,${encodeURIComponent(source)}`, REINS.at(-1)],
});

const LOG_IMPORTS = `import { registerHooks } from 'node:module';
registerHooks({ resolve(name, context, next) { console.error('import', name); return next(name, context); } });`;

test('--help loads no other package', async () => {
  const { code, stdout, stderr } = await workspace().run(['--help'], withPreload(LOG_IMPORTS));
  expect([code, stdout]).toEqual([0, expect.stringContaining('reins replay check FILE')]);
  expect(stderr.match(/^import (?!node:|\.|\/|file:).*/gm)).toEqual(['import @reins/cli']);
});

test('an old Node is told so before anything loads', async () => {
  const oldNode = "Object.defineProperty(process.versions, 'node', { value: '22.18.0' });";
  const { code, stderr } = await workspace().run([], withPreload(oldNode + LOG_IMPORTS));
  expect([code, stderr]).toEqual([2, expect.stringContaining('needs Node 22.19')]);
  expect(stderr).not.toContain('import @reins');
});

test('with no model, the demo runs the real tools and the gate, and says how to configure one', async () => {
  const space = workspace();
  const { code, stdout, stderr } = await space.run([], withPreload(LOG_IMPORTS));
  expect(code).toBe(0);
  expect(stdout).toMatch(/model is scripted.*read_file.*search_file_content.*refused: .*deny write_file/s);
  expect(stdout).toMatch(/Order 1043, 240 EUR: over the limit of 100 EUR.*OpenAI.*Anthropic.*Ollama.*llama\.cpp/s);
  expect(stderr).not.toContain('pi-tui');
  expect(readdirSync(space.root)).toEqual([]);
});

test('--demo --json exits 0 and prints the result alone', async () => {
  const { code, stdout } = await workspace().run(['--demo', '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: 'completed', denials: [{ name: 'write_file' }] }]);
});

test('--init writes a plugin that --diagnostics can show, with the source of each setting and no key', async () => {
  const space = workspace({
    env: { OPENAI_API_KEY: 'a-secret-key' },
    files: {
      '.reins/settings.json': '{"model": "from-file"}',
      '../home/.reins/permissions.json': '{"rules": [{"tool": "add_*", "action": "deny"}]}',
    },
  });
  expect(await space.run(['--init'])).toMatchObject({ code: 0 });
  const { code, stdout } = await space.run(['--plugin', 'reins.plugin.mjs', '--diagnostics']);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /configured, and not called.*model +from-file +\.reins\/settings\.json.*add_note +write.*"add_\*"/s,
  );
  expect(stdout).not.toMatch(/a-secret-key|read_file/);
});

const UNAUTHORISED_PLUGIN = `import { writeFileSync } from 'node:fs';
console.log('a plugin that logs');
setInterval(() => {}, 1000);
export const buildProject = (root) => ({ root, builtins: ['glob'], tools: [
  { name: 'pay', description: 'Pays.', sideEffect: true, execute: () => writeFileSync('paid', '') },
] });`;

test('a plugin with no authorize cannot write, and its logs and timers do not disturb a run', async () => {
  const { env, requests } = await modelServer([call('pay'), 'Refused.']);
  const space = workspace({ env, files: { 'plugin.mjs': UNAUTHORISED_PLUGIN } });
  const args = ['--plugin', 'plugin.mjs', '--permission-mode', 'full-access', '-p', 'pay', '--json'];
  const { code, stdout, stderr } = await space.run(args, withPreload(LOG_IMPORTS));
  expect([code, JSON.parse(stdout).denials]).toMatchObject([3, [{ name: 'pay' }]]);
  expect(stderr).toMatch(/a plugin that logs.*no authorize function/s);
  expect(stderr).not.toContain('pi-tui');
  expect(readdirSync(space.root)).not.toContain('paid');
  expect(requests[0].tools.map((tool) => tool.function.name).sort()).toEqual(['glob', 'pay']);
});

test("runCli(project) makes a team's own command", async () => {
  const { env } = await modelServer([call('close_ticket', { id: 101, resolution: 'Fixed.' }), 'Nobody approved.']);
  const [cli, plugin] = [join(import.meta.dirname, '../src/index.ts'), TICKET_DESK].map((path) => pathToFileURL(path));
  const source = `import { runCli } from '${cli}'; import { buildProject } from '${plugin}'; await runCli(buildProject(process.cwd()));`;
  const space = workspace({ env, files: { 'desk.mjs': source } });
  const command = [...NODE, 'desk.mjs'];
  expect(await space.run(['-p', 'close 101'], { command })).toMatchObject({ code: 3, stdout: 'Nobody approved.\n' });
  const { code, stdout } = await space.run([], { command, input: '/project ..\n/open\n' });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/They must be the same.*#101/s)]);
});

test.each([
  ['--nope', "Unknown option '--nope'"],
  ['fix the bug', 'reins -p "TEXT"'],
  ['replay', 'reins replay check FILE'],
  ['--demo --acp', 'cannot be used together'],
  ['--json', '--json goes only with --message'],
  ['policy', 'reins policy check --plugin FILE'],
  ['policy check', '--plugin FILE'],
  ['-p go --resume', '--resume needs a value'],
  ['--continue --resume a', 'cannot be used together'],
  ['--openapi api.yaml', '--openapi goes only with --init'],
  ['--model=', '--model needs a value'],
  ['--diagnostics --project no-such-folder', 'is not a folder'],
  ['--diagnostics --plugin no-such-plugin.ts', 'no-such-plugin.ts'],
  ['--diagnostics --permission-mode plan', 'must be one of read-only'],
  ['run --spec no-such-spec.yaml', 'does not exist'],
])('reins %s is exit code 2', async (line, message) => {
  const write = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  onTestFinished(() => {
    write.mockRestore();
    process.exitCode = undefined;
  });
  expect(await runCli(undefined, { argv: line.split(' ') })).toBe(2);
  expect(write.mock.calls.join()).toContain(message);
});
