import { expect, test } from 'vitest';
import { callOnce, connected, stdioPeer } from './support.ts';

const offering = (tools, settings) => stdioPeer({ tools }, settings).config;
const named = (...names) => names.map((name) => ({ name }));
const namesIn = (manager) => manager.tools().map(({ name }) => name);

test('names are safe, distinct and mapped back', async () => {
  const originals = ['files.read', 'a.b', 'a_b', '查询', '删除', `${'long'.repeat(20)}1`, `${'long'.repeat(20)}2`];
  const manager = await connected({ 'my-db': offering(named(...originals)) });
  const aliases = namesIn(manager);
  expect(aliases.slice(0, 3)).toEqual([
    'mcp_my_db_files_read',
    expect.stringMatching(/^mcp_my_db_a_b_[0-9a-f]{8}$/),
    'mcp_my_db_a_b',
  ]);
  for (const [index, alias] of aliases.entries()) {
    expect(alias).toMatch(/^mcp_my_db_\w{1,54}$/);
    expect(JSON.parse((await callOnce(manager, alias)).text).name).toBe(originals[index]);
  }
});

test('a name does not depend on whether a rival server is up', async () => {
  const both = await connected({ a: offering(named('b_c')), a_b: offering(named('c')) });
  const one = await connected({ a_b: { command: '/no/such/program' }, a: offering(named('b_c')) });
  expect(namesIn(both)).toEqual([namesIn(one)[0], 'mcp_a_b_c']);
  expect(namesIn(one)).not.toContain('mcp_a_b_c');
});

test('hints count only from a trusted server', async () => {
  const hints = [{ readOnlyHint: true }, { destructiveHint: true, readOnlyHint: true }, { idempotentHint: true }];
  const tools = hints.map((annotations, index) => ({ name: `t${index}`, annotations }));
  const manager = await connected({ trusted: offering(tools, { trust: true }), other: offering(tools) });
  expect(manager.tools().map(({ sideEffect, needsApproval }) => [sideEffect, needsApproval])).toEqual([
    [false, false],
    [true, true],
    [true, false],
    ...Array(3).fill([true, true]),
  ]);
  expect(manager.tools().some(({ idempotent }) => idempotent)).toBe(false);
});

test('pages are followed, up to the caps', async () => {
  const manager = await connected({
    many: offering(named(...Array.from({ length: 1100 }, (_, index) => `t${index}`))),
    endless: stdioPeer({ paging: 'endless' }).config,
    circular: stdioPeer({ paging: 'circular' }).config,
  });
  expect(manager.status().map(({ tools, warnings }) => [tools.length, warnings.length])).toEqual([
    [1024, 1],
    [100, 1],
    [2, 1],
  ]);
});

test('a union at the root is flattened, and a tool that cannot be used is left out alone, by name', async () => {
  const kind = (value) => ({ const: value });
  const $defs = {
    byName: {
      properties: { kind: kind('name'), name: { type: 'string', pattern: '(?P<n>x)' } },
      required: ['kind', 'name'],
    },
  };
  const oneOf = [
    { properties: { kind: kind('id'), id: { type: 'integer' } }, required: ['kind', 'id'] },
    { $ref: '#/$defs/byName' },
  ];
  const tools = [
    { name: 'find', inputSchema: { oneOf, $defs } },
    { name: 'scalar', inputSchema: { type: 'string' } },
    { name: 'cyclic', inputSchema: { $ref: '#/$defs/a', $defs: { a: { $ref: '#/$defs/a' } } } },
    { name: 'hidden' },
  ];
  const manager = await connected({ s: offering(tools, { excludeTools: ['hidden'] }) });
  expect(manager.status()).toMatchObject([
    { tools: ['mcp_s_find'], warnings: [expect.stringContaining('scalar'), expect.stringContaining('cyclic')] },
  ]);
  const { $defs: _, ...parameters } = manager.tools()[0].parameters;
  expect(parameters).toEqual({
    type: 'object',
    properties: { kind: { anyOf: [kind('id'), kind('name')] }, id: { type: 'integer' }, name: { type: 'string' } },
    required: ['kind'],
  });
  expect(await callOnce(manager, 'mcp_s_find', { kind: 'name', name: 'x' })).toMatchObject({ outcome: 'ok' });
  expect(await callOnce(manager, 'mcp_s_find', { kind: 'other' })).not.toMatchObject({ outcome: 'ok' });
});
