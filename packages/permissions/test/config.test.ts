import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError } from '@reins/core';
import { createPermissionEngine, loadPermissionConfig, PermissionConfigError } from '@reins/permissions';
import { expect, test } from 'vitest';
import { folderWith, judge, read } from './support.ts';

const FIXTURE = readFileSync(new URL('fixtures/permissions.json', import.meta.url), 'utf8');
const homeWith = (content) => folderWith({ '.reins/permissions.json': content });
const root = folderWith();

test.each([
  ['as it is', FIXTURE],
  ['with a BOM and CRLF', `\ufeff${FIXTURE.replaceAll('\n', '\r\n')}`],
])('loads the rule file %s', async (_form, content) => {
  const home = homeWith(content);
  expect(await loadPermissionConfig(home)).toEqual(JSON.parse(FIXTURE));
  for (const userRoot of [home, join(home, '.reins')]) {
    expect(await judge({ root, userRoot })(read('payroll/may.csv'))).toBe('deny');
  }
});

test('a missing file has no rules', async () => {
  expect(await loadPermissionConfig(folderWith())).toEqual({ rules: [] });
});

test("a project's own file never loads", async () => {
  const project = homeWith('{"rules": [{"tool": "*", "action": "allow"}]}');
  expect(await judge({ root: project, userRoot: folderWith() })('make')).toBe('ask');
});

const withRule = (rule) => JSON.stringify({ rules: [{ tool: 'a', action: 'ask' }, rule] });

test.each([
  ['', /JSON/],
  ['{"rules": [', /JSON/],
  ['-> nowhere', /cannot be read/],
  ['[]', /must be an object/],
  ['{"rule": []}', /unknown key "rule"/],
  ['{"rules": null}', /must be a list/],
  ['{"shell": {"path": "dash"}}', /absolute/],
  ['{"shell": {"dialect": "powershell"}}', /posix/],
  [withRule({ tool: 'a' }), /rules\[1\]: "action".*missing/],
  [withRule({ action: 'deny' }), /rules\[1\]: "tool"/],
  [withRule({ tool: 'a', action: 'Deny' }), /rules\[1\]: "action"/],
  [withRule({ tool: 'a', action: 'deny', arg: {} }), /rules\[1\]: unknown key "arg"/],
  [withRule({ tool: 'a)|(b', action: 'deny' }), /rules\[1\]: "tool" is not a valid/],
  [withRule({ tool: 'a', action: 'deny', args: { x: '(' } }), /rules\[1\]: "args.x" is not a valid/],
  [withRule({ tool: 'a', action: 'deny', args: { x: 1 } }), /"args.x" must be a string/],
  [withRule({ tool: 'a', action: 'deny', args: { x: 'rm\b' } }), /backspace/],
  [withRule({ tool: 'a', action: 'deny', domain: { blocklist: 'a.example' } }), /lists of hosts/],
  ...['*.a.example', 'https://a.example', 'a.example:80', ''].map((host) => [
    withRule({ tool: 'a', action: 'deny', domain: { blocklist: [host] } }),
    /is not a host/,
  ]),
])('fails closed on %s', async (content, fault) => {
  const home = homeWith(content);
  const error = await loadPermissionConfig(home).catch((error) => error);
  expect(error).toBeInstanceOf(PermissionConfigError);
  expect(error).toBeInstanceOf(ConfigError);
  expect(error.message).toContain(join(home, '.reins/permissions.json'));
  expect(error.message).toMatch(fault);
  expect(() => createPermissionEngine({ root, userRoot: home })).toThrow(PermissionConfigError);
});

test.each([
  [{ root, rules: [{ tool: 'a' }] }, /rules\[0\]/],
  [{}, /needs root/],
  [{ root, mode: 'yolo' }, /not a permission mode/],
  [{ root, rule: [] }, /no option rule/],
  [{ root, rules: [], userRoot: root }, /rules or userRoot/],
  [{ root, allowCidrs: ['10.0.0.0/99'] }, /allowCidrs/],
])('refuses the options %j', (options, fault) => {
  expect(() => createPermissionEngine(options)).toThrow(fault);
});
