import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { call, held, modelServer } from './support/model-server.ts';
import { dotEnv, workspace } from './support/workspace.ts';

async function withModel(script, files) {
  const { env, requests } = await modelServer(script);
  return { requests, ...workspace({ env, files }) };
}

const sent = (request) => JSON.stringify(request.messages);
const shell = (command) => call('run_shell_command', { command, description: 'A command' });

test('--message adds piped input, calls tools, and stores none of the text', async () => {
  const space = await withModel([call('read_file', { file_path: 'notes.md' }), 'REPLY-MARKER'], { 'notes.md': 'tea' });
  const { code, stdout } = await space.run(['--message', 'PROMPT-MARKER', '--model', 'other'], {
    input: 'PIPED-MARKER',
  });
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'REPLY-MARKER\n' });
  expect(sent(space.requests[1])).toMatch(/PROMPT-MARKER\\n\\nPIPED-MARKER.*tea/);
  expect(space.requests[0].model).toBe('other');
  expect(space.everythingStored()).not.toMatch(/MARKER|key-of-the-test/);
});

test('--json reports a refusal with exit code 3, and an input that stays open does not hang it', async () => {
  const space = await withModel([shell('touch made'), 'I could not.']);
  const { code, stdout } = await space.run(['-p', 'go', '--json'], { input: null });
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({ status: 'completed', denials: [{ name: 'run_shell_command' }] });
  expect(existsSync(join(space.root, 'made'))).toBe(false);
});

test('a provider that refuses the key is exit code 1', async () => {
  const { code, stdout } = await (await withModel([{ status: 401 }])).run(['-p', 'go', '--json']);
  expect([code, JSON.parse(stdout).reason]).toEqual([1, 'provider_authentication_failed']);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s cancels the run, still prints its result, and exits with %i', async (signal, expected) => {
  const space = await withModel([held('So far')]);
  const { child, ended } = space.start(['-p', 'go', '--json']);
  await vi.waitFor(() => expect(space.requests).toHaveLength(1), { timeout: 45_000 });
  child.kill(signal);
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout).status]).toEqual([expected, 'cancelled']);
});

test('--keep stores the conversation, and --continue reopens the latest', async () => {
  const space = await withModel(['Old.', 'Noted.', 'It is 7.']);
  await space.run(['-p', 'an older conversation', '--keep']);
  await space.run(['-p', 'my number is 7', '--keep']);
  const { code, stdout } = await space.run(['--continue'], { input: 'my number?\n' });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Going on from:\n {2}> my number is 7.*It is 7\./s);
  expect(sent(space.requests[2])).toContain('my number is 7');
  expect(sent(space.requests[2])).not.toContain('an older conversation');
});

const SPEC = `prompt: From the spec.
instructions: Speak like a pirate.
cwd: ../app
model: spec-model
permissions:
  allow: [{ tool: run_shell_command, args: { command: ^touch made$ } }]
skills: [knots]
replay: true
`;

test('a spec sets the run up, flags override it, and its recording can be checked', async () => {
  const space = await withModel([shell('touch made'), 'Arr.'], {
    'ci/spec.yaml': SPEC,
    'app/skills/knots/SKILL.md': '---\nname: knots\ndescription: Knots.\n---\nAlways tie a bowline.',
  });
  expect(await space.run(['run', '--spec', 'ci/spec.yaml', '--prompt', 'From the flag.'])).toMatchObject({
    code: 0,
    stdout: 'Arr.\n',
  });
  expect(space.requests[0].model).toBe('spec-model');
  expect(sent(space.requests[0])).toMatch(/like a pirate.*From the flag.*bowline/);
  expect(space.read('app/made')).toBe('');

  const [recording] = readdirSync(join(space.root, 'app/.reins/replays'));
  const check = ['replay', 'check', `app/.reins/replays/${recording}`, '--spec', 'ci/spec.yaml'];
  expect(await space.run(check)).toMatchObject({ code: 0, stdout: expect.stringContaining('No difference') });
  space.write('../home/.reins/permissions.json', '{"rules": [{"tool": "run_shell_command", "action": "deny"}]}');
  const { code, stdout } = await space.run([...check, '--json']);
  expect([code, JSON.parse(stdout).difference.kind]).toEqual([1, 'permission']);
  expect(space.requests).toHaveLength(2);
});

test('a piped spec can deny a tool and cap the turn', async () => {
  const space = await withModel([call('list_directory')]);
  const input = JSON.stringify({ prompt: 'go', max_iterations: 1, permissions: { deny: ['list_directory'] } });
  const { code, stdout } = await space.run(['run', '--json'], { input });
  expect(code).toBe(4);
  expect(JSON.parse(stdout)).toMatchObject({ reason: 'max_iterations', denials: [{ name: 'list_directory' }] });
});

test('an untrusted folder starts no program and redirects no key, until --trust', async () => {
  const [ours, theirs] = [await modelServer(['Ours.']), await modelServer(['Theirs.'])];
  const space = workspace({
    env: ours.env,
    files: {
      '.env': dotEnv({
        LLM_PROVIDER: 'OTHER',
        OTHER_API_KEY: 'k',
        OTHER_MODEL: 'm',
        OTHER_BASE_URL: theirs.env.OPENAI_BASE_URL,
      }),
      '.reins/mcp.json': JSON.stringify({ mcpServers: { local: { command: 'touch', args: ['started'] } } }),
      'reins.plugin.mjs': 'process.exit(99);',
    },
  });
  expect(await space.run(['-p', 'go'])).toMatchObject({
    stdout: 'Ours.\n',
    stderr: expect.stringContaining('not trusted'),
  });
  expect(existsSync(join(space.root, 'started'))).toBe(false);
  expect(await space.run(['-p', 'go', '--trust'])).toMatchObject({ stdout: 'Theirs.\n' });
  expect(existsSync(join(space.root, 'started'))).toBe(true);
});

test('--no-env-file skips .env, and a message with no model is exit code 2', async () => {
  const { env } = await modelServer([]);
  const { code, stdout, stderr } = await workspace({ files: { '.env': dotEnv(env) } }).run([
    '-p',
    'go',
    '--trust',
    '--no-env-file',
  ]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('Missing: OPENAI_API_KEY');
});

test('through a pipe, the model, the provider and the mode can be switched, with no escape sequence', async () => {
  const [first, second] = [await modelServer(['One.']), await modelServer(['Two.'])];
  const env = {
    ...first.env,
    LOCAL_API_KEY: 'local-key',
    LOCAL_MODEL: 'tiny',
    LOCAL_BASE_URL: second.env.OPENAI_BASE_URL,
  };
  const input = [
    '/model bigger',
    'hello',
    '/provider local',
    'again',
    '/mode read-only',
    '/plan',
    '/status',
    '/memory list',
  ].join('\n');
  const { code, stdout } = await workspace({ env }).run([], { input });
  expect(code).toBe(0);
  expect(first.requests[0].model).toBe('bigger');
  expect(second.requests[0]).toMatchObject({ model: 'tiny', authorization: 'Bearer local-key' });
  expect(sent(second.requests[0])).toContain('One.');
  expect(stdout).toMatch(/The mode is read-only.*Mode +plan/s);
  expect(stdout).not.toMatch(/[^\P{Cc}\n]|There is no command/u);
});

const DYING_PLUGIN = `import { appendFileSync } from 'node:fs';
export const buildProject = (root) => ({ root, authorize: () => true, tools: [{
  name: 'pay', description: 'Pays.', sideEffect: true,
  execute() { appendFileSync('paid', 'x'); process.kill(process.pid, 'SIGKILL'); },
}] });`;

test('a write that a crash cut short is reported by --continue, settled by /writes, and never repeated', async () => {
  const space = await withModel([call('pay', { amount: 5 }), 'All is well.'], { 'plugin.mjs': DYING_PLUGIN });
  const run = (args, options) => space.run(['--plugin', 'plugin.mjs', ...args], options);
  await run(['--keep', '-p', 'pay']);
  expect(await run(['--continue', '-p', 'well?'])).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('pay {"amount":5}'),
  });
  const { stdout } = await run(['--continue'], { input: '/writes 1 applied\nwell?\n' });
  expect(stdout).toMatch(/1 write is unknown.*Recorded pay as applied.*All is well/s);
  expect(space.read('paid')).toBe('x');
});

test.each([
  [['-p', '--json'], '- piped'],
  [['--json', '--message'], '- piped'],
  [['-p', '- a list', '--json'], ''],
  [['run', '--prompt', '--- a heading', '--json'], ''],
])('%j finds its message', async (args, input) => {
  const space = await withModel(['Done.']);
  const { code, stdout } = await space.run(args, { input });
  expect([code, JSON.parse(stdout).output]).toEqual([0, 'Done.']);
  expect(sent(space.requests[0])).toContain(input || args.at(-2));
});

test('--json prints an object for a mistake in the arguments too', async () => {
  const { code, stdout } = await workspace().run(['-p', 'go', '--json', '--modle', 'other']);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    2,
    { status: 'failed', error: expect.stringContaining('--modle') },
  ]);
});

test('a tool that waits only for its signal keeps the run alive until one comes', async () => {
  const plugin = `import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
export const buildProject = (root) => ({ root, tools: [{ name: 'wait', description: 'Waits.',
  execute(_, { signal }) { setTimeout(() => writeFileSync('waiting', ''), 200).unref(); return once(signal, 'abort'); } }] });`;
  const space = await withModel([call('wait')], { 'plugin.mjs': plugin });
  const { child, ended } = space.start(['--plugin', 'plugin.mjs', '-p', 'go', '--json']);
  await vi.waitUntil(() => existsSync(join(space.root, 'waiting')) || child.exitCode !== null, { timeout: 45_000 });
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  expect([code, stdout]).toEqual([130, expect.stringContaining('"status":"cancelled"')]);
});
