import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModelError } from '@reins/core';
import { fileLogger, logExtension } from '@reins/observability';
import { expect, test } from 'vitest';
import { linesOf, openAgent, scratchFolder } from './support.ts';

const logPath = () => join(scratchFolder(), '.reins', 'reins.log');

test('the file is private, made on first use, and has the lines of the version 1 fixture', () => {
  const path = logPath();
  const logger = fileLogger({ path });
  logger.debug('Below the level.');
  expect(existsSync(join(path, '..'))).toBe(false);
  logger.warn('A server is slow.', { server: 'crm' });
  logger.close();
  logger.error('After the end.');
  const [frozen] = linesOf(new URL('fixtures/log-v1.jsonl', import.meta.url));
  expect(linesOf(path)).toEqual([{ ...frozen, at: expect.stringMatching(/^\d{4}-.*Z$/) }]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('secrets are redacted in messages, in nested fields, by field name and in errors', () => {
  const path = logPath();
  const key = `sk-${'a1'.repeat(12)}`;
  fileLogger({ path }).error(`Refused ${key}\nsecond line`, {
    request: {
      headers: { Authorization: 'plain-words', 'x-api-key': 'plain-words' },
      urls: [`https://u:plain-words@db.example`],
    },
    password: 'plain-words',
    error: new Error(`Bad key ${key}`),
    pem: '-----BEGIN PRIVATE KEY-----\nplain-words',
    inputTokens: 12n,
  });
  expect(readFileSync(path, 'utf8')).not.toMatch(/plain-words|a1a1/);
  expect(linesOf(path)).toMatchObject([{ fields: { error: 'Error: Bad key [REDACTED:api_key]', inputTokens: '12' } }]);
});

test('loggers that share a file rotate it, and keep five backups with no line lost between them', () => {
  const path = logPath();
  const loggers = [fileLogger({ path, maxBytes: 500 }), fileLogger({ path, maxBytes: 500 })];
  for (let line = 0; line < 100; line++) loggers[line % 2].info(String(line));
  const files = ['.5', '.4', '.3', '.2', '.1', ''].map((suffix) => path + suffix);
  expect(readdirSync(join(path, '..')).filter((name) => name.startsWith('reins.log'))).toHaveLength(6);
  for (const file of files) expect(statSync(file).size).toBeLessThanOrEqual(500);
  const kept = files.flatMap(linesOf).map(({ message }) => Number(message));
  expect(kept).toEqual(kept.map((_, index) => 100 - kept.length + index));
});

test('it never throws, and never writes through a symlink', () => {
  const folder = scratchFolder();
  const profile = join(folder, 'profile');
  writeFileSync(profile, 'mine');
  symlinkSync(profile, join(folder, 'linked.log'));
  fileLogger({ path: join(folder, 'linked.log') }).info('Hello.');
  fileLogger({ path: join(profile, 'impossible.log') }).info('Hello.');
  expect(readFileSync(profile, 'utf8')).toBe('mine');

  const loop = {};
  loop.self = loop;
  fileLogger({ path: join(folder, 'plain.log') }).info('Hello.', loop);
  expect(linesOf(join(folder, 'plain.log'))).toMatchObject([{ message: 'Hello.' }]);
});

test('an unknown level is refused', () => {
  expect(() => fileLogger({ path: 'x', level: 'verbose' })).toThrow(/not a log level/);
});

test('logExtension logs metadata, and failures as warnings', async () => {
  const path = logPath();
  const script = [new ModelError('provider_unavailable', 'Down.')];
  const { executionId } = await openAgent(script, { logger: fileLogger({ path }), extensions: [logExtension()] }).run(
    'Hi',
  );
  const lines = linesOf(path);
  expect(lines[0]).toMatchObject({ level: 'info', message: 'turn_begin', fields: { executionId } });
  expect(lines.find(({ message }) => message === 'model_call_failed')).toMatchObject({
    level: 'warn',
    fields: { code: 'provider_unavailable' },
  });
});

test.each([
  ['debug', true, true],
  ['info', true, false],
  ['debug', false, false],
])('at level %s with requests %s, the request is logged: %s', async (level, requests, logged) => {
  const path = logPath();
  await openAgent(['Hi.'], { logger: fileLogger({ path, level }), extensions: [logExtension({ requests })] }).run(
    'my question',
  );
  expect(readFileSync(path, 'utf8').includes('my question')).toBe(logged);
});
