import { createPermissionEngine, loadPermissionConfig } from '@reins/permissions';
import { expect, test } from 'vitest';
import { folderWith } from './support.ts';

const root = folderWith({ '.env': 'A=1' });
const shell = (command) => ({ name: 'run_shell_command', arguments: { command } });
const refund = (amount) => ({ name: 'refund', arguments: { amount }, sideEffect: true });

function session(rules = []) {
  const engine = createPermissionEngine({ root, rules });
  const actionOf = async (call, sessionId = 'one') => (await engine.decide({ ...call, sessionId }))?.action;
  return { engine, grants: engine.grantsOf('one'), actionOf };
}

test.each([
  ['node --test a.js', '`node --test`'],
  ['node build.js --fast', '`node build.js`'],
  ['npm run lint -- --fix', '`npm run lint`'],
  ['python3 -m pytest -x', '`python3 -m pytest`'],
  ['pytest tests/a.py', '`pytest`'],
  ['git add a && git commit -m x | cat', '`git add` or `git commit`'],
  ...['node -e 1', 'sh -c "$X"', 'rm a', 'git -C x push', 'npx -y x', 'A=1 make', 'make > ../out'].map((line) => [
    line,
  ]),
])('the prefix offered for %s is %s', async (line, prefix) => {
  const choices = await session().grants.choices(shell(line));
  const wider = choices.filter(({ scope }) => scope !== 'call');
  expect(wider).toEqual(prefix ? [{ scope: 'prefix', label: `commands that begin with ${prefix}` }] : []);
});

test.each([
  ['node --test b.js', 'allow'],
  ['node --test | head -5', 'allow'],
  ['node --test-only b.js', 'ask'],
  ['node b.js', 'ask'],
  ['./node --test', 'ask'],
  ['NODE_OPTIONS=x node --test', 'ask'],
  ['node --test && make', 'ask'],
  ['node --test $(make)', 'ask'],
  ['node --test > ../out', 'ask'],
  ['node --test > .git/config', 'ask'],
  ['node --test < .env', 'ask'],
  ['node --test slow.js', 'ask'],
  ['node --test prod.js', 'deny'],
  ['node --test; sudo ls', 'deny'],
])('after a grant for `node --test`, %s is judged %s', async (line, action) => {
  const { grants, actionOf } = session([
    { tool: 'run_shell_command', args: { command: 'slow' }, action: 'ask' },
    { tool: 'run_shell_command', args: { command: 'prod' }, action: 'deny' },
  ]);
  await grants.add(shell('node --test a.js'), 'prefix');
  expect(await actionOf(shell(line))).toBe(action);
});

test('a grant is for its session, and for no stricter mode', async () => {
  const { engine, grants, actionOf } = session();
  await grants.add(shell('make test'), 'prefix');
  expect(await actionOf(shell('make test -j2'), 'two')).toBe('ask');
  for (const mode of ['plan', 'read-only']) {
    engine.setMode(mode);
    expect(await actionOf(shell('make test -j2'))).toBe('deny');
  }
});

test('a grant for a tool answers its general question, and no rule on its arguments', async () => {
  const { grants, actionOf } = session([
    { tool: 'refund', args: { amount: '\\d{4}' }, action: 'ask' },
    { tool: '*', action: 'ask' },
  ]);
  const write = (file_path) => ({ name: 'write_file', arguments: { file_path, content: '' } });
  const fetching = (url) => ({ name: 'web_fetch', arguments: { url } });
  for (const call of [refund(1), write('a'), fetching('https://a.example')]) await grants.add(call, 'tool');
  const calls = [refund(2), refund(5000), write('b'), write('.env'), fetching('https://b.example'), shell('make')];
  expect(await Promise.all(calls.map((call) => actionOf(call)))).toEqual([
    'allow',
    'ask',
    'allow',
    'ask',
    'allow',
    'ask',
  ]);
  expect(await actionOf(fetching('http://127.0.0.1/'))).not.toBe('allow');
  await expect(grants.add(refund(5000), 'tool')).rejects.toThrow('no grant of the scope tool');
  expect(await grants.choices({ name: 'plan_finalize', arguments: {} })).toEqual([]);
});

test('grants and remembered answers are listed and dropped, and a refusal beats a wider grant', async () => {
  const { engine, grants, actionOf } = session();
  await engine.remember({ ...refund(9), sessionId: 'one' }, 'deny');
  await grants.add(refund(1), 'tool');
  expect(grants.list()).toEqual([
    { id: 1, action: 'deny', scope: 'call', label: 'refund with `{"amount":9}`' },
    { id: 2, action: 'allow', scope: 'tool', label: 'every call of refund' },
  ]);
  expect([await actionOf(refund(9)), engine.grantsOf('two').drop(2)]).toEqual(['deny', false]);
  expect([grants.drop(2), grants.drop(2), await actionOf(refund(1))]).toEqual([true, false, undefined]);
  grants.dropAll();
  expect([grants.list(), await actionOf(refund(9))]).toEqual([[], undefined]);
});

test('the rule file may have comments and trailing commas', async () => {
  const text = '{\n// Never.\n"rules": [{"tool": "a", "args": {"url": "^https://"}, "action": "deny",},],}';
  const { rules } = await loadPermissionConfig(folderWith({ '.reins/permissions.json': text }));
  expect(rules).toEqual([{ tool: 'a', args: { url: '^https://' }, action: 'deny' }]);
});

test('the reason for an ask names the first command that no grant covers', async () => {
  const engine = createPermissionEngine({ root: '/srv/shop' });
  await engine.grantsOf('s').add(shell('node --test a.js'), 'prefix');
  const decision = await engine.decide({ ...shell('node --test b.js; seq 30'), sessionId: 's' });
  expect(decision).toMatchObject({ action: 'ask', reason: expect.stringMatching(/^`seq 30`/) });
});

test.each([
  ['run_shell_comand', 'Did you mean run_shell_command?'],
  ['Bash', 'Did you mean run_shell_command?'],
  ['web_fetch', undefined],
])('a rule on the tool %s, which the agent lacks, gives the warning %s', (tool, warning) => {
  const engine = createPermissionEngine({ root: '/srv/shop', rules: [{ tool, action: 'deny' }] });
  const warnings = engine.checkRules([{ name: 'run_shell_command', description: '', parameters: {} }]);
  expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
});
