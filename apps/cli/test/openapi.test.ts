import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, modelServer } from './support/model-server.ts';
import { dotEnv, workspace } from './support/workspace.ts';

const INIT = ['--init', '--openapi'];
const PLUGIN = ['--plugin', 'reins.plugin.mjs'];

async function shopApi() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ route: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) });
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"total":120}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/api`, received };
}

const shop = (url) => `openapi: 3.0.3
info: { title: Shop, version: '1' }
servers: [{ url: '${url}' }]
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
  /refunds:
    post:
      operationId: createRefund
      requestBody:
        content: { application/json: { schema: { type: object, properties: { amount: { type: number } } } } }
`;

test('the written plugin runs in a folder with nothing installed: it reads, and asks before each write', async () => {
  const api = await shopApi();
  const refund = call('createRefund', { body: { amount: 20 } });
  const model = await modelServer([call('getOrder', { id: '7' }), refund, 'Not refunded.', refund, 'Refunded.']);
  const name = "docs/Ann's #1 api.yaml";
  const files = { [name]: `\ufeff${shop(api.url).replaceAll('\n', '\r\n')}` };
  const space = workspace({ env: { ...model.env, API_TOKEN: 'the-secret' }, files });
  expect(await space.run([...INIT, name])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 that read, and 1 that write'),
  });
  expect(await space.run([...PLUGIN, '--permission-mode', 'full-access', '-p', 'refund 7'])).toMatchObject({ code: 3 });
  expect(api.received).toMatchObject([{ route: 'GET /api/orders/7', headers: { authorization: 'Bearer the-secret' } }]);

  const { child, ended } = space.start([...PLUGIN, '--keep'], { input: null });
  const shown = [];
  child.stdout.on('data', (chunk) => shown.push(chunk));
  child.stdin.write('refund 7\n');
  await vi.waitFor(() => expect(shown.join('')).toMatch(/Allow createRefund\?.*every-write/s), { timeout: 45_000 });
  child.stdin.end('y\n');
  expect(await ended).toMatchObject({ code: 0 });
  expect(api.received.slice(1)).toMatchObject([{ route: 'POST /api/refunds', body: '{"amount":20}' }]);
  expect(JSON.stringify(model.requests) + space.everythingStored()).not.toContain('the-secret');
});

test('a large document is searched, its key goes where it says, and a missing address is named', async () => {
  const api = await shopApi();
  const paths = Array.from({ length: 41 }, (_, index) => [`/r${index}`, { get: { operationId: `report${index}` } }]);
  const document = {
    swagger: '2.0',
    securityDefinitions: { key: { type: 'apiKey', in: 'query', name: "key'];" } },
    paths: Object.fromEntries(paths),
  };
  const model = await modelServer([call('call_tool', { name: 'report40', arguments: {} }), 'Done.']);
  const space = workspace({ env: model.env, files: { 'api.json': JSON.stringify(document) } });
  expect((await space.run([...INIT, 'api.json'])).stdout).toContain('set API_BASE_URL');
  expect(await space.run([...PLUGIN, '-p', 'go'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Set API_BASE_URL'),
  });
  space.write('.env', `\ufeff${dotEnv({ API_BASE_URL: api.url, API_TOKEN: 'the-key' })}`);
  expect(await space.run([...PLUGIN, '-p', 'go'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('→ report40'),
  });
  expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual(['find_tools', 'call_tool']);
  expect(api.received.map(({ route }) => decodeURIComponent(route))).toEqual(["GET /api/r40?key'];=the-key"]);
});

test('a file that is no OpenAPI document writes nothing, and a plugin that exists is kept', async () => {
  const space = workspace({ files: { 'notes.yaml': 'a: 1', 'api.yaml': shop('/api') } });
  expect(await space.run([...INIT, 'notes.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('notes.yaml: This is not an OpenAPI document'),
  });
  expect(readdirSync(space.root).sort()).toEqual(['api.yaml', 'notes.yaml']);
  space.write('reins.plugin.mjs', 'mine');
  expect((await space.run([...INIT, 'api.yaml'])).stdout).toContain('The new plugin was not written');
  expect(space.read('reins.plugin.mjs')).toBe('mine');
});
