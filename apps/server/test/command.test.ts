import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runServer } from '../src/index.ts';
import { ask, command, dataFolder, launch, obedientModel, until } from './support/processes.ts';

const PLUGIN = `
import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
async function slow(name, root) {
  appendFileSync(root + '/' + name, 'x');
  while (!existsSync(root + '/go')) await sleep(10);
  return name + ' done';
}
export const buildProject = (root) => ({
  root,
  instructions: 'You keep the books.',
  tools: [
    { name: 'look', description: 'Reads.', parameters: { type: 'object' }, execute: () => slow('look', root) },
    { name: 'write_file', description: 'Writes.', parameters: { type: 'object' }, sideEffect: true, execute: () => slow('write', root) },
  ],
});`;

async function withPlugin() {
  const [data, model] = [dataFolder(), await obedientModel()];
  writeFileSync(join(data, 'plugin.mjs'), PLUGIN);
  const { stdout: token } = await command(data, 'token', 'acme');
  async function start() {
    const server = await launch(data, ['--plugin', 'plugin.mjs'], model.env);
    return { ...server, api: server.as(token) };
  }
  return { model, start, file: (name) => join(data, 'tenants/acme/files', name) };
}

test('the demo prints a token that works, reads, waits for approval, and writes once', async () => {
  const data = dataFolder();
  const { output, url, as } = await launch(data, ['--demo']);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(output).toContain('scripted');
  const api = as(/reins_\S+/.exec(output)[0]);
  expect((await ask(api, 'Refund order 9')).denials).toHaveLength(1);
  const { toolCalls, pendingApprovals } = await ask(api, 'Refund order 7');
  expect([toolCalls, pendingApprovals.length]).toEqual([1, 1]);
  expect((await api(`approvals/${pendingApprovals[0].callId}?wait=true`, { approve: true })).output).toContain('$84');
  expect((await ask(api, 'Refund order 7')).output).toContain('has been refunded');
  expect(readFileSync(join(data, 'tenants/demo/files/refunds.jsonl'), 'utf8').trim().split('\n')).toHaveLength(1);
});

test('tokens are made, listed and revoked beside a running server', async () => {
  const data = dataFolder();
  const { as } = await launch(data, ['--demo']);
  const api = as((await command(data, 'token', 'Acme', '--user', 'intern', '--no-approve')).stdout);
  const [{ callId }] = (await ask(api, 'Refund order 7')).pendingApprovals;
  expect((await api(`approvals/${callId}`, { approve: true })).error.code).toBe('forbidden');
  const [id, ...rest] = (await command(data, 'tokens')).stdout.split('\n').at(-1).split('\t');
  expect(rest.slice(0, 3)).toEqual(['Acme', 'intern', 'no-approve']);
  expect((await command(data, 'revoke', id)).code).toBe(0);
  expect((await api('me')).error.code).toBe('unauthorized');
});

test.each([
  [['token', '../other'], "tenant's name"],
  [['token'], 'takes a tenant'],
  [['revoke', 'unknown'], 'no such token'],
  [['--port', '70000'], '--port takes'],
  [['--host', ''], '--host is empty'],
  [['--no-approve'], 'does not go with serve'],
  [['--no-auth'], '--no-auth'],
  [['--demo', '--workers', '0'], 'at least 1'],
  [['--demo', '--plugin', 'missing.mjs'], 'missing.mjs'],
])('%j is refused with its cause', async (args, cause) => {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  expect(await runServer(['--data', dataFolder(), ...args])).toBe(2);
  expect(said.mock.lastCall[0]).toContain(cause);
});

test('with no model it names the settings and the demo', async () => {
  const { code, stderr } = await command(dataFolder());
  expect(code).toBe(2);
  expect(stderr).toMatch(/OPENAI_API_KEY[\s\S]*--demo/);
});

test('SIGTERM lets a run end and its client hear of it', async () => {
  const { start, file, model } = await withPlugin();
  const { api, child, exited, url } = await start();
  const waiting = ask(api, 'look {}');
  await until(() => existsSync(file('look')));
  child.kill('SIGTERM');
  await until(async () => (await fetch(`${url}/readyz`)).status === 503);
  writeFileSync(file('go'), '');
  expect((await waiting).output).toBe('look done');
  expect(await exited).toEqual([0, null]);
  expect(model.offered()).toEqual(['look', 'write_file']);
  expect(JSON.stringify(model.requests[0].messages[0])).toContain('You keep the books.');
});

test('after kill -9 a read carries on by itself, and a write is reported and not repeated', async () => {
  const { start, file } = await withPlugin();
  const first = await start();
  await first.api('sessions', { id: 'reading' });
  const { runId } = await first.api('sessions/reading/runs', { input: 'look {}' });
  const [{ callId }] = (await ask(first.api, 'write_file {"file_path":"a"}')).pendingApprovals;
  await first.api(`approvals/${callId}`, { approve: true });
  await until(() => existsSync(file('look')) && existsSync(file('write')));
  first.child.kill('SIGKILL');
  await first.exited;

  writeFileSync(file('go'), '');
  const { api } = await start();
  expect((await api(`sessions/reading/runs/${runId}?wait=true`)).output).toBe('look done');
  expect((await api(`approvals/${callId}?wait=true`, { approve: true })).reason).toBe('write_result_unknown');
  expect((await api('writes')).writes).toMatchObject([{ id: callId }]);
  expect(readFileSync(file('write'), 'utf8')).toBe('x');
});

test.each(['Content-Length', 'Transfer-Encoding'])('the connection outlives a 413 by %s', async (header) => {
  const { output, url } = await launch(dataFolder(), ['--demo']);
  const socket = connect(new URL(url).port, '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  const body = 'x'.repeat(3_000_000);
  const rest =
    header === 'Content-Length'
      ? `${body.length}\r\n\r\n${body}`
      : `chunked\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
  const token = /reins_\S+/.exec(output)[0];
  socket.write(`POST /v1/sessions HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${token}\r\n${header}: ${rest}`);
  socket.write('GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n');
  expect((await text(socket)).match(/(?<=HTTP\/1.1 )\d+/g)).toEqual(['413', '200']);
});
