import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { capabilitiesExtension } from '@reins/capabilities';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, onTestFinished } from 'vitest';

/** A real agent whose model makes the calls that a test names. Whatever asks is approved, unless the test says otherwise. */
export function agentIn(root, capabilities = {}, { transport, moreExtensions = [], ...options } = {}) {
  const [events, requests, planned] = [[], [], []];
  const agent = new Agent({
    root,
    llmClient: scriptedClient((request) => {
      requests.push({ ...request, messages: [...request.messages] });
      return planned.length ? { calls: [planned.shift()] } : 'Done.';
    }),
    extensions: [capabilitiesExtension({ root, env: { PATH: process.env.PATH }, ...capabilities }), ...moreExtensions],
    transport: {
      confirmTool: () => true,
      ...transport,
      emit(event) {
        events.push(event);
        transport?.emit?.(event);
      },
    },
    ...options,
  });
  onTestFinished(() => agent.close());

  const plan = (name, args = {}) => planned.push({ name, arguments: args });
  async function call(name, args) {
    plan(name, args);
    const result = await agent.run('Go on.');
    const { outcome, content } = events.findLast(({ type }) => type === 'tool_complete');
    return { outcome, content, text: textOf(content), result };
  }
  return { agent, events, requests, plan, call, text: async (name, args) => (await call(name, args)).text };
}

export const failure = (words) => ({ outcome: 'error', text: expect.stringContaining(words) });

/** An HTTP server on loopback, closed after the test. */
export async function serve(handler, tls) {
  const seen = [];
  const server = (tls ? createSecureServer : createServer)({ ...tls }, (request, response) => {
    seen.push(`${request.headers.host.split(':')[0]}${request.url}`);
    handler(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, seen, port: server.address().port };
}

export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch (error) {
    if (error.status !== 1) throw error;
    return false;
  }
}
