import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createMcpManager, mcpExtension } from '@reins/mcp';
import { onTestFinished, vi } from 'vitest';

export const peerPath = (name) => join(import.meta.dirname, 'peers', name);
export const officialPath = (name) =>
  join(import.meta.dirname, '../node_modules/@modelcontextprotocol', name, 'dist/index.js');
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-mcp-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** An entry for the hand-written stdio server, and a view of what that server has seen. */
export function stdioPeer(behaviour = {}, settings = {}) {
  const log = join(scratchFolder(), 'log');
  // In args, the $ of a $ref would name a variable.
  const script = JSON.stringify({ ...behaviour, log }).replaceAll('$', '\\u0024');
  const seen = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
  return {
    config: {
      command: process.execPath,
      args: [peerPath('stdio-server.ts'), script],
      ...settings,
    },
    count: (method) => seen().filter((entry) => entry.method === method).length,
    pids: () => seen().flatMap(({ pid }) => pid ?? []),
  };
}

export function manage(servers, options = {}) {
  const manager = createMcpManager({ servers, env: {}, ...options });
  onTestFinished(() => manager.close());
  return manager;
}

export async function connected(servers, options = {}) {
  const manager = manage(servers, options);
  await manager.ready();
  return manager;
}

export function agentOn(manager, script, { transport, ...options } = {}) {
  const llmClient = scriptedClient(script);
  const events = [];
  const agent = new Agent({
    llmClient,
    extensions: [mcpExtension(manager)],
    transport: { confirmTool: () => true, emit: (event) => events.push(event), ...transport },
    ...options,
  });
  onTestFinished(() => agent.close());
  const eventsOf = (type) => events.filter((event) => event.type === type);
  const command = (args) => agent.commands.find(({ name }) => name === 'mcp').run(args);
  return { agent, command, eventsOf, requests: llmClient.requests };
}

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });

/** Has a new agent make one call, and returns how it went. */
export async function callOnce(manager, name, args = {}, { signal, ...options } = {}) {
  const { agent, eventsOf } = agentOn(manager, [calling(name, args), 'Done.'], options);
  const result = await agent.run('Go', { signal });
  const { outcome, content = [] } = eventsOf('tool_complete')[0] ?? {};
  return { result, outcome, content, text: textOf(content), eventsOf };
}
