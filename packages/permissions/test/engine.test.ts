import { permissionEngineContract } from '@reins/core/testing';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test } from 'vitest';
import { commandRule, fetchOf, folderWith, judge, read, shell, write } from './support.ts';

const root = folderWith();
const host = (name, args = {}, sideEffect = true) => ({ name, arguments: args, sideEffect });

describe('the contract', () => {
  const create = () => createPermissionEngine({ root, rules: [commandRule('deny', '^ls')] });
  for (const { name, run } of permissionEngineContract({ create, denied: shell('ls') })) test(name, run);
});

test.each([
  [read('a.ts'), 'allow allow allow allow'],
  [read('/etc/hosts'), 'ask ask allow ask'],
  [read('.env'), 'ask ask allow ask'],
  [write('a.ts'), 'deny allow allow deny'],
  [{ name: 'write_file', arguments: { file_path: 'a.ts' } }, 'deny allow allow deny'],
  [shell('ls'), 'deny allow allow allow'],
  [shell('make'), 'deny ask allow deny'],
  [shell('rm -rf build'), 'deny deny allow deny'],
  [shell('reboot'), 'deny deny deny deny'],
  [fetchOf('https://example.com'), 'ask ask allow ask'],
  [host('refund'), 'deny - allow deny'],
  [{ name: 'refund', arguments: {} }, 'deny - allow deny'],
  [host('mcp_crm_find', {}, false), '- - allow -'],
  [host('save_memory'), 'deny - allow deny'],
  [host('todo_write', {}, false), '- - allow -'],
  [host('plan_save'), 'deny - allow allow'],
])('%j in read-only, workspace-write, full-access and plan: %s', async (call, expected) => {
  const engine = createPermissionEngine({ root });
  const actions = [];
  for (const mode of ['read-only', 'workspace-write', 'full-access', 'plan']) {
    engine.setMode(mode);
    const decision = await engine.decide(call);
    actions.push(decision?.action ?? '-');
    if (decision) expect([decision.reason, decision.source, decision.rule].every(Boolean)).toBe(true);
  }
  expect(actions.join(' ')).toBe(expected);
});

describe('rules', () => {
  test.each(['read-only', 'plan'])('no allow overrides %s', async (mode) => {
    const decide = judge({ root, mode, rules: [{ tool: '*', action: 'allow' }] });
    for (const call of [write('a'), host('refund'), 'make', 'echo > a', 'cat /etc/hosts']) {
      expect(await decide(call)).toBe('deny');
    }
  });

  test('a deny wins wherever it stands, and otherwise the first match', async () => {
    const rules = [
      { tool: 'mcp_github_merge', action: 'ask' },
      { tool: 'mcp_github_*', action: 'allow' },
      { tool: 'mcp_.*_(delete|drop)', action: 'deny' },
    ];
    const engine = createPermissionEngine({ root, rules });
    expect(await engine.decide(host('mcp_github_delete'))).toMatchObject({
      action: 'deny',
      source: 'rule',
      rule: expect.stringContaining('rules[2]'),
    });
    expect(await engine.decide(host('mcp_github_merge'))).toMatchObject({ action: 'ask' });
    expect(await engine.decide(host('mcp_github_delete_not'))).toMatchObject({ action: 'allow' });
    expect(await engine.decide(host('x_mcp_github_list'))).toBeUndefined();
  });

  test('every pattern must be found in its argument', async () => {
    const decide = judge({
      root,
      rules: [{ tool: 'refund', args: { amount: '^\\d\\d?$', order: '.*' }, action: 'allow' }],
    });
    expect(await decide(host('refund', { amount: 12, order: 'a' }))).toBe('allow');
    expect(await decide(host('refund', { amount: 120, order: 'a' }))).toBeUndefined();
    expect(await decide(host('refund', { amount: 12 }))).toBeUndefined();
  });

  test('a deny sees list items and past line breaks', async () => {
    const rules = [{ tool: 'run', args: { sql: '^drop.*users' }, action: 'deny' }];
    for (const sql of ['drop\ntable users', ['select 1', 'drop table users']]) {
      expect(await judge({ root, rules })(host('run', { sql }))).toBe('deny');
    }
  });
});

describe('fetching', () => {
  const rules = [
    { tool: 'web_fetch', domain: { blocklist: ['.Ads.example', 'bücher.example'] }, action: 'deny' },
    { tool: 'web_fetch', domain: { allowlist: ['docs.example', '10.1.1.1'] }, action: 'allow' },
    { tool: 'web_fetch', args: { url: '^https://site\\.example/public/' }, action: 'allow' },
  ];
  const decide = judge({ root, rules, allowCidrs: ['192.168.7.0/24'] });
  const cases = {
    deny: `https://ads.example https://x.ADS.example.:8/ https://docs.example@ads.example https://xn--bcher-kva.example
      http://localhost:3000 http://app.localhost http://127.1 http://2130706433 http://0.0.0.0 http://[::1]
      http://[::ffff:10.0.0.1] http://169.254.1.1 http://172.20.0.1 http://[fd00::1] http://192.168.8.1`,
    allow: 'https://docs.example/a http://10.1.1.1/ https://site.example/public/a',
    ask: `https://badads.example https://sub.docs.example https://docs.example.evil.example http://192.168.7.9
      http://172.32.0.1 http://[2001:db8::1] https://site.example/public/../admin`,
  };
  for (const [action, urls] of Object.entries(cases)) {
    test.each(urls.split(/\s+/))(`${action}: %s`, async (url) => expect(await decide(fetchOf(url))).toBe(action));
  }

  test("a domain rule can read another tool's argument", async () => {
    const rules = [{ tool: 'notify', domain: { url_arg: 'hook', blocklist: ['a.example'] }, action: 'deny' }];
    expect(await judge({ root, rules })(host('notify', { hook: 'https://a.example/x' }))).toBe('deny');
  });
});

describe('an answer for the session', () => {
  test.each([
    [
      shell('make test'),
      shell('make test', { description: 'Again' }),
      [shell('make deploy'), shell('make test; make x')],
    ],
    [shell('make'), shell('make', { working_directory: '.' }), [shell('make', { working_directory: 'sub' })]],
    [write('.env'), { ...write('./.env'), name: 'replace' }, [write('.env.local'), write('.git/config')]],
    [read('/etc/hosts'), read('/etc/../etc/hosts'), [read('/etc/passwd'), write('/etc/hosts')]],
    [fetchOf('https://a.example/1'), fetchOf('https://a.example/2'), [fetchOf('https://b.a.example/1')]],
    [host('refund', { a: 1, b: 2 }), host('refund', { b: 2, a: 1 }), [host('refund', { a: 1000, b: 2 })]],
  ])('to %j covers that alone', async (asked, same, others) => {
    const engine = createPermissionEngine({ root });
    await engine.remember({ ...asked, sessionId: 's' }, 'allow');
    expect(await engine.decide({ ...same, sessionId: 's' })).toMatchObject({ action: 'allow', source: 'session' });
    for (const call of [{ ...same, sessionId: 't' }, ...others.map((other) => ({ ...other, sessionId: 's' }))]) {
      expect((await engine.decide(call))?.action).not.toBe('allow');
    }
    expect(engine.mode).toBe('workspace-write');
  });

  test('never lifts the floor, and never approves a plan', async () => {
    const engine = createPermissionEngine({ root, mode: 'plan' });
    const calls = [shell('reboot'), host('plan_finalize', { draft_id: 'a' }, false)];
    for (const call of calls) await engine.remember(call, 'allow');
    expect(await Promise.all(calls.map(engine.decide))).toMatchObject([{ action: 'deny' }, { action: 'ask' }]);
  });
});
