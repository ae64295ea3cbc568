import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasProgram } from '../support/programs.ts';
import { ANTHROPIC, API_KEY, CHAT, clientAt, endpoint, FORMATS, failureOf, generate, listen } from './endpoint.mjs';
import { chat, sse, status } from './frames.mjs';

const HELLO = `data: ${JSON.stringify(chat.delta({ content: 'héllo' }, 'stop'))}\n\n`;
const textFrom = async (client) => (await generate(client)).content[0].text;
const [major, minor] = process.versions.node.split('.').map(Number);
const hasProxies = major > 24 || (major === 24 && minor >= 5) || (major === 22 && minor >= 21);

test('one connection serves call after call, and client after client', async () => {
  const whole = status(200, `${HELLO}${chat.DONE}\n\n`);
  const { server, origin } = await endpoint(CHAT, [whole, whole, whole]);
  const connected = vi.fn();
  server.on('connection', connected);
  for (let n = 0; n < 3; n++) await generate(clientAt(origin, CHAT));
  expect(connected).toHaveBeenCalledOnce();
});

test.for(FORMATS)('%s takes nothing from process.env', async (format) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const bystander = await endpoint(format);
  for (const name of ['HTTP_PROXY', 'OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL']) vi.stubEnv(name, bystander.origin);
  for (const name of ['OPENAI_ORG_ID', 'ANTHROPIC_AUTH_TOKEN', 'OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_CUSTOM_HEADERS'])
    vi.stubEnv(name, 'leak: leak');
  const { client, headers } = await endpoint(format, [], { headers: { 'X-Team': 'a' } });
  await generate(client);
  const key = format === ANTHROPIC ? { 'x-api-key': API_KEY } : { authorization: `Bearer ${API_KEY}` };
  expect(headers).toMatchObject([{ ...key, 'x-team': 'a' }]);
  expect(JSON.stringify(headers)).not.toContain('leak');
  expect(bystander.requests).toEqual([]);
});

test('a base URL may end in a slash or the route, and keeps its query', async () => {
  const { origin, urls } = await endpoint(CHAT);
  for (const end of ['/?v=1', '/chat/completions?v=1'])
    await generate(clientAt(origin, CHAT, { baseUrl: `${origin}/v1${end}` }));
  expect(urls).toEqual(Array(2).fill('/v1/chat/completions?v=1'));
});

test.for([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['zstd', zstdCompressSync],
])('reads a %s body', async ([encoding, compress]) => {
  const { client } = await endpoint(CHAT, [
    (response) => response.writeHead(200, { 'content-encoding': encoding }).end(compress(HELLO)),
  ]);
  expect(await textFrom(client)).toBe('héllo');
});

describe.for([
  ['the built-in client', {}],
  ['a custom fetch', { fetch }],
])('%s', ([, options]) => {
  const redirect = (location) => status(307, '', { location });

  test('follows redirects, and gives the key to no other origin', async () => {
    const other = await endpoint(ANTHROPIC);
    const { client, headers } = await endpoint(
      ANTHROPIC,
      [redirect('/v1/messages?again'), redirect(`${other.origin}/v1/messages`)],
      options,
    );
    expect(await textFrom(client)).toBe('done');
    expect([...headers, ...other.headers].map((sent) => sent['x-api-key'])).toEqual([API_KEY, API_KEY, undefined]);
  });

  test('gives up on a redirect loop', async () => {
    const { client } = await endpoint(CHAT, Array(9).fill(redirect('/v1/chat/completions')), options);
    expect((await failureOf(generate(client))).message).toContain('redirected more than 5 times');
  });

  test('retries, and reads characters split across packets', async () => {
    const split = sse([chat.delta({ content: '你好 🌍' }, 'stop')], { bytes: 7 });
    const { client } = await endpoint(CHAT, [status(503, ''), sse([chat.open()], { drop: true }), split], options);
    expect(await textFrom(client)).toBe('你好 🌍');
  });
});

test('a custom fetch needs no network', async () => {
  const custom = vi.fn(async () => new Response(HELLO));
  expect(await textFrom(clientAt('https://model.test', CHAT, { fetch: custom }))).toBe('héllo');
  expect(custom).toHaveBeenCalledWith(
    'https://model.test/v1/chat/completions',
    expect.objectContaining({ body: expect.stringContaining('Go.') }),
  );
});

test.runIf(hasProxies)('goes through HTTP_PROXY, unless NO_PROXY says otherwise', async () => {
  const { origin } = await endpoint(CHAT);
  const seen = [];
  const proxy = createServer((request, response) => {
    seen.push([request.url, request.headers['proxy-authorization']]);
    response.end(HELLO);
  });
  const env = { http_proxy: `me:pw@127.0.0.1:${await listen(proxy)}` };
  expect(await textFrom(clientAt(origin, CHAT, { env }))).toBe('héllo');
  expect(await textFrom(clientAt(origin, CHAT, { env: { ...env, NO_PROXY: 'a.test,127.0.0.1' } }))).toBe('done');
  expect(seen).toEqual([[`${origin}/v1/chat/completions`, `Basic ${btoa('me:pw')}`]]);
});

test.runIf(hasProxies)('reports a proxy that refuses to tunnel, without its password', async () => {
  const { origin } = await endpoint(CHAT);
  const proxy = createServer().on('connect', (_, socket) =>
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n'),
  );
  const env = { HTTPS_PROXY: `http://me:hush@127.0.0.1:${await listen(proxy)}` };
  const { code, message } = await failureOf(generate(clientAt(origin.replace('http', 'https'), CHAT, { env })));
  expect(code).toBe('provider_unreachable');
  expect(message).toContain('407');
  expect(message).not.toMatch(/hush|attempts/);
});

describe('TLS', () => {
  const folder = mkdtempSync(join(tmpdir(), 'reins-tls-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test';
  const args = [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'];
  const made = hasProgram('openssl', spawnSync('openssl', args, { cwd: folder }).status === 0);

  async function tlsOrigin() {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(folder, name)));
    return `https://127.0.0.1:${await listen(createTlsServer({ key, cert }, (_, response) => response.end(HELLO)))}`;
  }

  /** In a process of its own, which trusts the certificate and must exit by itself. */
  async function answerInChild(options) {
    const script = `
      import { Agent } from '@reins/core';
      import { openaiChat } from '@reins/provider-openai';
      const { output, error } = await new Agent({ llmClient: openaiChat(JSON.parse(process.argv[1])) }).run('Go.');
      console.log(error ?? output);`;
    const args = [
      '--conditions=reins-source',
      '--input-type=module',
      '-e',
      script,
      JSON.stringify({ apiKey: '', model: 'm', ...options }),
    ];
    const env = { NODE_EXTRA_CA_CERTS: join(folder, 'cert.pem') };
    return (await promisify(execFile)(process.execPath, args, { env, cwd: import.meta.dirname })).stdout.trim();
  }

  test.runIf(made)('refuses an unknown certificate at once, and accepts a trusted one', async () => {
    const baseUrl = await tlsOrigin();
    const onRetry = vi.fn();
    expect((await failureOf(generate(clientAt(baseUrl, CHAT), { onRetry }))).message).toMatch(
      /self.signed certificate/,
    );
    expect(onRetry).not.toHaveBeenCalled();
    expect(await answerInChild({ baseUrl })).toBe('héllo');
  });

  test.runIf(made && hasProxies)('tunnels through HTTPS_PROXY', async () => {
    const baseUrl = await tlsOrigin();
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      const upstream = connect(Number(new URL(baseUrl).port), '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      for (const end of [socket, upstream]) end.on('error', () => {});
      socket.pipe(upstream).pipe(socket);
    });
    expect(await answerInChild({ baseUrl, env: { HTTPS_PROXY: `http://127.0.0.1:${await listen(proxy)}` } })).toBe(
      'héllo',
    );
    expect(tunnels).toEqual([new URL(baseUrl).host]);
  });
});
