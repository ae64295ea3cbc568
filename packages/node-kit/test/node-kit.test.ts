import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  endProcessGroup,
  ensureStateDirectory,
  parseYamlObject,
  readJsonObject,
  splitFrontMatter,
  withoutModelKeys,
  writeFileAtomic,
} from '@reins/node-kit';
import { expect, onTestFinished, test } from 'vitest';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'reins-kit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function fileWith(content) {
  const path = join(scratch(), 'config.json');
  writeFileSync(path, content);
  return path;
}

test('a JSON file may have a BOM, and a missing one is undefined', async () => {
  expect(await readJsonObject(fileWith('\ufeff{\r\n"a": 1\r\n}'))).toEqual({ a: 1 });
  expect(await readJsonObject(join(scratch(), 'none', 'config.json'))).toBeUndefined();
});

test.each([
  ['{"key": hunter2-secret}', 'not valid JSON'],
  ['[]', 'must hold a JSON object'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'UTF-8'],
])('a broken file is named, and not quoted: %#', async (content, fault) => {
  const error = await readJsonObject(fileWith(content)).catch((caught) => caught);
  expect(error.message).toMatch(new RegExp(`config.json.*${fault}`));
  expect(error.message).not.toContain('hunter2');
  expect(error.message).toMatch(/[^.]\.$/);
});

test('front matter is split off and parsed', async () => {
  const { yaml, body } = splitFrontMatter('---\r\nname: a\r\n---\r\nText\r\n---\r\nMore');
  expect([await parseYamlObject(yaml, 'a.md'), body]).toEqual([{ name: 'a' }, 'Text\r\n---\r\nMore']);
  expect(splitFrontMatter('---\nNever closed')).toEqual({ yaml: undefined, body: '---\nNever closed' });
  await expect(parseYamlObject('a: [', 'a.md')).rejects.toThrow('a.md is not valid YAML');
});

test('an atomic write sets the mode, and leaves no draft when it fails', async () => {
  const folder = scratch();
  await writeFileAtomic(join(folder, 'a'), 'new', { mode: 0o640 });
  mkdirSync(join(folder, 'b'));
  await expect(writeFileAtomic(join(folder, 'b'), 'x')).rejects.toThrow();
  expect([
    readFileSync(join(folder, 'a'), 'utf8'),
    statSync(join(folder, 'a')).mode & 0o777,
    readdirSync(folder),
  ]).toEqual(['new', 0o640, ['a', 'b']]);
});

test('state is private and out of git, and what a team writes is not', () => {
  const folder = scratch();
  const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  for (const name of ['executions', 'agents']) ensureStateDirectory(join(folder, '.reins', name));
  for (const name of ['executions/run.jsonl', 'memory.db', 'settings.json', 'agents/a.md'])
    writeFileSync(join(folder, '.reins', name), '');
  expect(git('ls-files', '--others', '--exclude-standard')).toBe('.reins/agents/a.md\n.reins/settings.json\n');
  expect(statSync(join(folder, '.reins')).mode & 0o777).toBe(0o700);
});

test('a group that ignores TERM is killed', async () => {
  const child = spawn('sh', ['-c', 'trap "" TERM; echo ready; sleep 60 & wait'], { detached: true });
  await once(child.stdout, 'data');
  const closed = once(child, 'close');
  await endProcessGroup(child.pid, 50);
  expect(await closed).toEqual([null, 'SIGKILL']);
});

test('model keys go by name and by value, and other secrets stay', () => {
  const env = {
    LLM_PROVIDER: 'acme',
    ACME_API_KEY: 'acme-secret',
    ANTHROPIC_API_KEY: 'x',
    HEADER: 'Bearer acme-secret',
    GIVEN: 'given-key',
    SHOP_API_KEY: 'box',
  };
  expect(withoutModelKeys(env, ['given-key'])).toEqual({ LLM_PROVIDER: 'acme', SHOP_API_KEY: 'box' });
});
