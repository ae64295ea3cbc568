import { silentLogger } from '@reins/core';
import { createMemoryManager, inMemoryMemoryStore } from '@reins/memory';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { keysOf, openStore } from './support.ts';

describe('saving', () => {
  test.each([
    [{ key: 'Build Tool' }, { keyNormalized: 'build_tool', title: 'Build Tool', scope: 'project', type: 'note' }],
    [{ key: 'userName' }, { keyNormalized: 'user_name', scope: 'user' }],
    [
      { key: 'tabs', tags: ['Preference'] },
      { scope: 'user', type: 'preference' },
    ],
    [
      { key: 'user_table', scope: 'project', tags: ['project fact'] },
      { scope: 'project', type: 'project_fact' },
    ],
    [{ key: '部署\n流程' }, { keyNormalized: '部署_流程', title: '部署 流程' }],
  ])('fills in %j', async (input, expected) => {
    expect(await createMemoryManager().save({ value: 'v', ...input })).toMatchObject(expected);
  });

  test.each([
    [{ key: '?!' }, 'letter or digit'],
    [{ key: 'k'.repeat(81) }, 'limit is 80'],
    [{ title: 't'.repeat(121) }, 'limit is 120'],
    [{ value: ' \n' }, 'value is empty'],
    [{ value: 'v'.repeat(4001) }, 'limit is 4000'],
    [{ scope: 'global' }, 'user, project'],
    [{ value: `Use sk-${'a1'.repeat(12)}` }, 'credential'],
    [{ value: 'postgres://app:hunter22@db/shop' }, 'credential'],
    [{ value: 'My password is hunter22' }, 'credential'],
    [{ value: '数据库密码是abc12345' }, 'credential'],
    [{ key: 'db_password', value: 'correcthorse' }, 'credential'],
    [{ key: 'github_token', value: '9f8e7d6c5b4a' }, 'credential'],
    [{ tags: [`ghp_${'a1'.repeat(12)}`] }, 'credential'],
  ])('refuses case %#', async (input, message) => {
    const manager = createMemoryManager();
    await expect(manager.save({ key: 'k', value: 'v', ...input })).rejects.toThrow(message);
    expect(await manager.list()).toEqual([]);
  });

  test.each(['Kept in the vault, under billing.', 'The password is rotated monthly.', 'The token limit is 200000.'])(
    'takes talk about secrets: %s',
    async (value) => {
      expect(await createMemoryManager().save({ key: 'api_key', value })).toMatchObject({ content: value });
    },
  );
});

describe('scopes', () => {
  test("a user's record follows them into another project, and a project's does not", async () => {
    const user = inMemoryMemoryStore();
    const first = createMemoryManager({ user });
    await first.save({ key: 'user_editor', value: 'Helix' });
    await first.save({ key: 'editor_plugin', value: 'Helix plugin' });
    await createMemoryManager({ project: user }).save({ key: 'made_at_home', value: 'Helix' });
    expect(keysOf(await first.search('helix'))).toEqual(['editor_plugin', 'user_editor']);
    expect(keysOf(await createMemoryManager({ user }).search('helix'))).toEqual(['user_editor']);
  });

  test("with no user store the project's stands in, until there is one", async () => {
    const [project, info] = [inMemoryMemoryStore(), vi.fn()];
    await createMemoryManager({ project, logger: { ...silentLogger, info } }).save({ key: 'user_city', value: 'Oslo' });
    expect(info).toHaveBeenCalledOnce();
    const manager = createMemoryManager({ project, user: inMemoryMemoryStore() });
    expect(await manager.list()).toMatchObject([{ scope: 'user', content: 'Oslo' }]);
    await manager.save({ key: 'user_city', value: 'Lima' });
    expect(await manager.list()).toMatchObject([{ content: 'Lima' }]);
    expect(await manager.search('Oslo')).toEqual([]);
    await manager.delete('user_city', 'user');
    expect(await manager.list()).toEqual([]);
  });
});

describe.each([
  ['in memory', inMemoryMemoryStore],
  ['SQLite', () => openStore(':memory:')],
])('search, %s', (_, open) => {
  const RECORDS = {
    release: 'We deploy to staging on Tuesdays.',
    lunch: 'The café is closed on Mondays.',
    存储: '生产环境的数据库使用PostgreSQL，每天凌晨备份。',
    宠物: '我的猫叫咪咪。',
    报销: '报销需要部门经理审批。',
    会議: '定例会議は毎週金曜日です。',
  };

  test.each([
    ['When are we deploying?', ['release']],
    ['CAFE hours', ['lunch']],
    ['我们用的是什么数据库？', ['存储']],
    ['备份', ['存储']],
    ['postgresql', ['存储']],
    ['猫', ['宠物']],
    ['谁来审批我的报销单', ['报销']],
    ['金曜日の予定', ['会議']],
    ["What's the one that we don't have?", []],
    ['今天的天气是什么', []],
  ])('%s', async (query, keys) => {
    const manager = createMemoryManager({ project: open() });
    for (const [key, value] of Object.entries(RECORDS)) await manager.save({ key, value });
    expect(keysOf(await manager.search(query))).toEqual(keys);
  });

  test('any text is only text', async () => {
    const manager = createMemoryManager({ project: open() });
    const unit = fc.oneof(
      fc.constantFrom('"', '*', ' NEAR(', ' OR ', 'body:', '^', '\0', '\ud800'),
      fc.string({ unit: 'grapheme' }),
    );
    const findsItself = fc.asyncProperty(fc.string({ unit }), async (noise) => {
      const saved = await manager.save({ key: 'k', value: `${noise} marker` });
      expect(await manager.search(`${noise} marker`)).toEqual([saved]);
    });
    await fc.assert(findsItself, { seed: 5, numRuns: 150 });
  });
});

test('a store given in place of the options is refused, since nothing would be saved in it', () => {
  expect(() => createMemoryManager(inMemoryMemoryStore())).toThrow('{ project, user, logger }');
});
