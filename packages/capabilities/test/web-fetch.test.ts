import { gzipSync } from 'node:zlib';
import { capabilitiesExtension } from '@reins/capabilities';
import { ConfigError } from '@reins/core';
import { createPermissionEngine } from '@reins/permissions';
import { describe, expect, test } from 'vitest';
import { addressGuard } from '../src/web/address-guard.ts';
import { agentIn, failure, serve } from './harness.ts';

/** Every name leads to one server of the test's own, which redirects when the URL has a `to`. */
async function web({ body = 'page', headers = {}, status = 200, rules, ...capabilities } = {}) {
  const site = await serve((request, response) => {
    const location = request.url === '/loop' ? '/loop' : new URL(request.url, 'http://x').searchParams.get('to');
    if (location) response.writeHead(302, { location }).end();
    else if (request.url !== '/stall')
      response.writeHead(status, { 'content-type': 'text/plain', ...headers }).end(body);
  });
  const lookups = [];
  const resolver = async (name) => lookups.push(name) && ['127.0.0.1'];
  const permissionEngine = rules && createPermissionEngine({ root: '/project', mode: 'workspace-write', rules });
  const { agent, call } = agentIn(
    '/project',
    { resolver, allowCidrs: ['127.0.0.1/32'], ...capabilities },
    { permissionEngine },
  );
  const at = (name, path = '/') => `http://${name}.test:${site.port}${path}`;
  return { ...site, agent, lookups, at, fetch: (url = at('a'), args = {}) => call('web_fetch', { url, ...args }) };
}

describe('the address guard, which connects to nothing,', () => {
  const judge = (addresses, allowCidrs) => addressGuard(allowCidrs, async () => addresses)(new URL('http://name.test'));

  test.each([
    ...['0.0.0.0', '127.8.8.8', '10.0.0.1', '172.31.255.255', '192.168.1.1', '169.254.1.1', '100.64.0.1', '224.0.0.1'],
    ...['::', '::1', '::ffff:127.0.0.1', '::ffff:a00:1', '::10.0.0.1', '64:ff9b::a00:1', '2002:a00:1::', 'fd00::1'],
    ...['fe80::1%eth0', 'ff02::1', '2001::1', 'another.name'],
  ])('refuses %s, even beside a public address', async (address) => {
    await expect(judge(['172.32.0.1', address])).rejects.toThrow('not at a public address');
  });

  test.each(['2130706433', '0x7f.1', '017700000001', '[::ffff:7f00:1]'])(
    'sees through the spelling %s',
    async (host) => {
      await expect(addressGuard([], async () => ['172.32.0.1'])(new URL(`http://${host}/`))).rejects.toThrow(
        'not at a public',
      );
    },
  );

  test('passes public addresses, and exactly the ranges that were allowed', async () => {
    expect(await judge(['172.32.0.1', '2a00::1'])).toEqual(['172.32.0.1', '2a00::1']);
    expect(await judge(['10.1.2.3', 'fd00::1'], ['10.1.0.0/16', 'fd00::1'])).toHaveLength(2);
    await expect(judge(['10.2.0.1'], ['10.1.0.0/16', '::/0'])).rejects.toThrow();
  });

  test.each(['10.0.0.0/33', '10.0.0.0/', 'intranet'])('does not take %s for a range', (range) => {
    expect(() => capabilitiesExtension({ root: '/project', allowCidrs: [range] })).toThrow(ConfigError);
  });
});

test('does not reach loopback by default', async () => {
  const { fetch, seen } = await web({ allowCidrs: undefined });
  expect(await fetch()).toMatchObject(failure('not at a public address'));
  expect(seen).toEqual([]);
});

test('connects to the address that it checked, with one lookup a hop', async () => {
  const { fetch, at, lookups, seen } = await web();
  expect((await fetch(at('a', '/?to=/next'))).text).toBe(`HTTP 200 ${at('a', '/next')} (text/plain)\n\npage`);
  expect([lookups, seen]).toEqual([
    ['a.test', 'a.test'],
    ['a.test/?to=/next', 'a.test/next'],
  ]);
});

test('checks the address again after a redirect', async () => {
  const answers = [['127.0.0.1'], ['127.0.0.1', '::1']];
  const { fetch, at, seen } = await web({ resolver: async () => answers.shift() });
  expect(await fetch(at('a', '/?to=/next'))).toMatchObject(failure('not at a public address'));
  expect(seen).toHaveLength(1);
});

test.each([
  ['allow', { outcome: 'ok' }, 2],
  ['deny', failure('which is denied'), 1],
  ['ask', failure('needs an approval of its own'), 1],
])('a redirect to a host whose rule is %s', async (action, answer, requests) => {
  const { fetch, at, seen } = await web({ rules: [{ tool: 'web_fetch', domain: { allowlist: ['b.test'] }, action }] });
  const fetched = await fetch(at('a', `/?to=${at('b')}`));
  expect(fetched).toMatchObject(answer);
  expect([fetched.text, seen.length]).toEqual([expect.stringContaining(at('b')), requests]);
});

test('a rule for one path does not approve a redirect to another', async () => {
  const { fetch, at } = await web({ rules: [{ tool: 'web_fetch', args: { url: '/docs' }, action: 'allow' }] });
  expect(await fetch(at('a', '/docs?to=/admin'))).toMatchObject(failure('needs an approval'));
});

test('refuses other schemes, credentials and endless redirects', async () => {
  const { fetch, at, seen } = await web();
  expect(await fetch('not a url')).toMatchObject(failure('not an http or https URL'));
  expect(await fetch(at('a', '/?to=file:///no/such/file'))).toMatchObject(failure('not an http or https URL'));
  expect(await fetch(at('me:pw@a'))).toMatchObject(failure('password'));
  expect(await fetch(at('a', '/loop'))).toMatchObject(failure('more than 20'));
  expect(seen).toHaveLength(22);
});

test('converts HTML, and nothing else', async () => {
  const body = '<style>p{}</style><script>run()</script><h1>Title</h1><p>A &amp; <a href="../b">B</a></p>';
  const { fetch, at } = await web({ body, headers: { 'content-type': 'text/html' } });
  expect((await fetch(at('a', '/x/y'))).text.split('\n\n').slice(1)).toEqual(['Title', `A & B [${at('a', '/b')}]`]);
  expect((await fetch(undefined, { extract_text: false })).text).toContain(body);
  expect((await (await web({ body })).fetch()).text).toContain(body);
});

test.each([
  [
    'a charset',
    { body: Buffer.from('café', 'latin1'), headers: { 'content-type': 'text/plain; charset=ISO-8859-1' } },
    'café',
  ],
  [
    'a meta charset',
    { body: Buffer.from('<meta charset=latin1>é', 'latin1'), headers: { 'content-type': 'text/html' } },
    'é',
  ],
  [
    'a table',
    { body: '<table><tr><th>a<td colspan=999999999>b<tr><td>c</table>', headers: { 'content-type': 'text/html' } },
    'a | b | \nc |',
  ],
  ['a binary body', { body: '\0\0\0' }, '3 bytes that are not text'],
  ['an error', { status: 404, body: 'No such page' }, 'HTTP 404'],
  ['a long page', { body: 'x'.repeat(10_001) }, 'first 10000 of 10001'],
  [
    'a body that inflates',
    { body: gzipSync('x'.repeat(20e6)), headers: { 'content-encoding': 'gzip' } },
    'stopped at 5242880',
  ],
  ['a corrupt body', { headers: { 'content-encoding': 'gzip' } }, 'Cannot fetch'],
])('handles %s', async (_name, site, words) => {
  expect((await (await web(site)).fetch()).text).toContain(words);
});

test('a cancel hangs up', async () => {
  const { fetch, at, agent, server } = await web();
  const arrived = new Promise((resolve) => server.once('request', resolve));
  const answer = fetch(at('a', '/stall'));
  const { socket } = await arrived;
  await Promise.all([new Promise((resolve) => socket.once('close', resolve)), agent.cancel()]);
  expect((await answer).result).toMatchObject({ status: 'cancelled', cleanupComplete: true });
  expect((await answer).outcome).toBe('interrupted');
});
