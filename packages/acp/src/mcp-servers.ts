import type { McpServer } from '@agentclientprotocol/sdk';
import { AcpError } from './errors.ts';

/** An entry of `mcp.json`. An editor cannot vouch for a server, so none is trusted. */
export type McpServerEntry = { trust: false } & (
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string> }
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string> }
);

function byName(pairs: { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
}

function toEntry(server: McpServer): McpServerEntry {
  if ('url' in server) return { type: server.type, url: server.url, headers: byName(server.headers), trust: false };
  return { type: 'stdio', command: server.command, args: server.args, env: byName(server.env), trust: false };
}

export function toMcpConfig(servers: readonly McpServer[]): Record<string, McpServerEntry> {
  const repeated = servers.find(({ name }, index) => servers.findIndex((other) => other.name === name) < index);
  if (repeated) throw new AcpError('invalidParams', `Two MCP servers are named "${repeated.name}".`);
  return Object.fromEntries(servers.map((server) => [server.name, toEntry(server)]));
}
