import { execFileSync, spawnSync } from 'node:child_process';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { hasProgram } from '../../../test/support/programs.ts';
import { folderWith, textAt } from './folders.ts';
import { agentIn, failure, serve } from './harness.ts';

function trustedCertificate(name) {
  const cwd = folderWith();
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=${name} -addext subjectAltName=DNS:${name}`;
  execFileSync('openssl', args.split(' '), { cwd, stdio: 'ignore' });
  const usual = getCACertificates();
  setDefaultCACertificates([textAt(cwd, 'cert')]);
  onTestFinished(() => setDefaultCACertificates(usual));
  return { key: textAt(cwd, 'key'), cert: textAt(cwd, 'cert') };
}

/** A site and a proxy that tunnels to it, both on loopback. */
async function siteBehindProxy(scheme, NO_PROXY) {
  const site = await serve(
    (_request, response) => response.end('page'),
    scheme === 'https' && trustedCertificate('a.test'),
  );
  const [proxy, tunnels] = [await serve(() => {}), []];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(site.port, '127.0.0.1'), socket, () => {});
  });
  const env = { [`${scheme}_proxy`]: `127.0.0.1:${proxy.port}`, NO_PROXY };
  const { call } = agentIn('/project', { env, resolver: async () => ['127.0.0.1'], allowCidrs: ['127.0.0.1'] });
  return { ...site, tunnels, fetch: (name) => call('web_fetch', { url: `${scheme}://${name}:${site.port}/` }) };
}

test.each([
  ['', 1],
  ['b.test, .a.test', 0],
])('a proxy is given the checked address, not the name (NO_PROXY=%s)', async (exempt, count) => {
  const { fetch, port, seen, tunnels } = await siteBehindProxy('http', exempt);
  expect((await fetch('a.test')).outcome).toBe('ok');
  expect([tunnels, seen]).toEqual([Array(count).fill(`127.0.0.1:${port}`), ['a.test/']]);
});

test.runIf(hasProgram('openssl', spawnSync('openssl', ['version']).status === 0)).each([
  ['directly', '*', 0],
  ['through a proxy', '', 2],
])('a certificate is checked against the name, %s (skipped without openssl)', async (_name, exempt, count) => {
  const { fetch, seen, tunnels } = await siteBehindProxy('https', exempt);
  expect((await fetch('a.test')).text).toContain('page');
  expect(await fetch('b.test')).toMatchObject(failure('altnames'));
  expect([tunnels.length, seen]).toEqual([count, ['a.test/']]);
});
