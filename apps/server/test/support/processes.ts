import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { NODE_COMPILE_CACHE } from '../../../../test/support/programs.ts';

const COMMAND = ['--conditions=reins-source', fileURLToPath(new URL('../../bin/reins-server.js', import.meta.url))];

export const until = (check) => vi.waitUntil(check, { timeout: 45_000, interval: 20 });

export function dataFolder() {
  const data = mkdtempSync(join(tmpdir(), 'reins-server-'));
  onTestFinished(() => rmSync(data, { recursive: true, force: true }));
  return data;
}

export const command = (data, ...args) =>
  new Promise((resolve) => {
    execFile(
      process.execPath,
      [...COMMAND, '--data', data, ...args],
      { cwd: data, env: { NODE_COMPILE_CACHE } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout: stdout.trim(), stderr }),
    );
  });

export async function launch(data, args, env = {}) {
  const child = spawn(process.execPath, [...COMMAND, '--port', '0', '--data', data, ...args], {
    cwd: data,
    env: { NODE_COMPILE_CACHE, ...env },
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL') || exited);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
    });
  await until(() => output.includes('http://') || child.exitCode !== null);
  const url = /http:\S+/.exec(output)?.[0];
  if (!url) throw new Error(output);
  const as = (token) => async (path, body) => {
    const init = {
      method: body ? 'POST' : 'GET',
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    };
    return (await fetch(`${url}/v1/${path}`, init)).json();
  };
  return { child, exited, url, output, as };
}

/** A Chat Completions endpoint. An input such as `read_file {"file_path":"a"}` is that call, and its result is the answer. */
export async function obedientModel() {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    requests.push(body);
    const textOf = ({ content }) => (typeof content === 'string' ? content : content[0].text);
    const last = body.messages.findLast(
      (message) => !textOf({ content: message.content ?? '' }).startsWith('<system-reminder>'),
    );
    const [, name, args] = (last.role === 'user' && /^(\w+) ({.*})/.exec(textOf(last))) || [];
    const delta = name
      ? { tool_calls: [{ index: 0, id: 'c', function: { name, arguments: args } }] }
      : { content: textOf(last) };
    response.setHeader('Content-Type', 'text/event-stream');
    response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const env = {
    OPENAI_API_KEY: 'key-of-the-operator',
    OPENAI_MODEL: 'fake',
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
  };
  return { env, requests, offered: () => requests.at(-1).tools.map((tool) => tool.function.name) };
}

export async function ask(api, input) {
  return api(`sessions/${(await api('sessions', {})).id}/runs?wait=true`, { input });
}

/** Makes the model call a tool, approves if asked, and gives what the tool said. */
export async function callTool(api, name, args) {
  const result = await ask(api, `${name} ${JSON.stringify(args)}`);
  const [waiting] = result.pendingApprovals;
  return (waiting ? await api(`approvals/${waiting.callId}?wait=true`, { approve: true }) : result).output;
}
