import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ConfigError } from '@reins/core';
import { createMemoryManager, inMemoryMemoryStore } from '@reins/memory';
import { memoryStoreContract } from '@reins/memory/testing';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { keysOf, openStore, scratchPath } from './support.ts';

describe.each([
  ['in memory', inMemoryMemoryStore],
  ['SQLite', () => openStore()],
])('the contract, %s', (_, open) => {
  for (const { name, run } of memoryStoreContract(open)) test(name, run);
});

test.each([
  ['deletes nothing', () => ({ delete: async (_scope, keys) => keys.length })],
  ['ranks backwards', (store) => ({ search: async (...query) => (await store.search(...query)).reverse() })],
  ['ignores filters', (store) => ({ list: () => store.list() })],
])('the contract fails a store that %s', async (_, sabotage) => {
  const cases = memoryStoreContract(() => {
    const store = inMemoryMemoryStore();
    return { ...store, ...sabotage(store) };
  });
  await expect(Promise.all(cases.map(({ run }) => run()))).rejects.toThrow('Contract broken');
});

function frozenCopy() {
  const path = scratchPath();
  copyFileSync(new URL('fixtures/memory-v1.db', import.meta.url), path);
  return path;
}

describe('the SQLite file', () => {
  test('is made by the first save, and is private', async () => {
    const path = join(dirname(scratchPath()), '.reins', 'memory.db');
    const project = openStore(path);
    const manager = createMemoryManager({ project });
    await project.check();
    expect([await manager.list(), await manager.search('anything'), await manager.clear()]).toEqual([[], [], 0]);
    expect(existsSync(dirname(path))).toBe(false);
    await manager.save({ key: 'a', value: 'b' });
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test('of version 1 opens, and is found by the terms of today', async () => {
    const manager = createMemoryManager({ project: openStore(frozenCopy()) });
    expect(await manager.search('when is deploying allowed?')).toMatchObject([
      { keyNormalized: 'release_day', type: 'decision', tags: ['decision'], content: 'We deploy on Tuesdays.' },
    ]);
    expect(keysOf(await manager.search('用什么数据库'))).toEqual(['存储']);
  });

  test.each([
    ['corrupt', (path) => writeFileSync(path, 'not a database, but long enough to have a header')],
    ['newer', (path) => new Database(path).exec('PRAGMA user_version = 99').close()],
  ])('is refused and left alone when it is %s', async (fault, damage) => {
    const path = frozenCopy();
    damage(path);
    const before = readFileSync(path);
    const project = openStore(path);
    await expect(project.check()).rejects.toBeInstanceOf(ConfigError);
    await expect(createMemoryManager({ project }).save({ key: 'a', value: 'b' })).rejects.toThrow(fault);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test('fails its check when its folder cannot be made', async () => {
    const obstacle = scratchPath();
    writeFileSync(obstacle, '');
    await expect(openStore(join(obstacle, 'deeper', 'memory.db')).check()).rejects.toThrow('is not a folder');
  });

  test('holds no trace of what was deleted', async () => {
    const path = scratchPath();
    const manager = createMemoryManager({ project: openStore(path) });
    const onDisk = () =>
      readdirSync(dirname(path))
        .map((name) => readFileSync(join(dirname(path), name), 'latin1'))
        .join('');
    await manager.save({ key: 'diagnosis', value: 'zqxwvk' });
    for (let index = 0; index < 40; index++) await manager.save({ key: `other_${index}`, value: `filler ${index}` });
    expect(onDisk()).toContain('zqxwvk');
    await manager.delete('diagnosis', 'project');
    expect(onDisk()).not.toMatch(/zqxwvk|diagnos/);
  });

  test('is shared by processes that save at once', async () => {
    const path = scratchPath();
    const reader = createMemoryManager({ project: openStore(path) });
    expect(await reader.list()).toEqual([]);
    const script = `import { createMemoryManager, sqliteMemoryStore } from '@reins/memory';
      const manager = createMemoryManager({ project: sqliteMemoryStore(process.argv[1]) });
      for (let index = 0; index < 20; index++) await manager.save({ key: process.argv[2] + index, value: 'v' });`;
    const save = (prefix) =>
      promisify(execFile)(
        process.execPath,
        ['--conditions=reins-source', '--input-type=module', '-e', script, path, prefix],
        { cwd: import.meta.dirname },
      );
    await Promise.all(['a', 'b', 'b'].map(save));
    expect(await reader.list()).toHaveLength(40);
  });

  test('cannot be used after close', async () => {
    const project = openStore();
    await project.close();
    await expect(createMemoryManager({ project }).save({ key: 'a', value: 'b' })).rejects.toThrow('closed');
  });
});

test('terms too common for BM25 still count', async () => {
  const manager = createMemoryManager({ project: openStore(':memory:') });
  await manager.save({ key: 'together', value: 'invoice customer' });
  await manager.save({ key: 'with_common', value: 'lisbon invoice' });
  await manager.save({ key: 'invoice', value: 'numbered by year' });
  await manager.save({ key: 'without_common', value: 'lisbon weather' });
  for (let index = 0; index < 1000; index++) {
    await manager.save({ key: `n${index}`, value: index % 2 ? 'invoice paid' : 'customer called' });
  }
  const best = async (text, limit) => keysOf(await manager.search(text, { limit }));
  expect(await best('customer invoice', 1)).toEqual(['together']);
  expect(await best('lisbon invoice', 2)).toEqual(['with_common', 'without_common']);
  expect(await best('invoice', 2)).toEqual(['invoice', 'n999']);
});

test("a save waits for another connection's lock without holding up the event loop", async () => {
  const path = scratchPath();
  const manager = createMemoryManager({ project: openStore(path) });
  await manager.save({ key: 'first', value: 'One.' });
  const other = new Database(path);
  onTestFinished(() => void other.close());
  other.exec('BEGIN IMMEDIATE');
  const saving = manager.save({ key: 'second', value: 'Two.' });
  // Only this thread can give the lock up, so a save that blocked it would fail.
  for (let turn = 0; turn < 50; turn++) await new Promise(setImmediate);
  expect(await manager.list()).toHaveLength(1);
  other.exec('COMMIT');
  await saving;
  expect(await manager.list()).toHaveLength(2);
});
