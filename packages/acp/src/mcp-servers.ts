import type { McpServer } from '@agentclientprotocol/sdk';
import { AcpError } from './errors.ts';

/** One of the editor's MCP servers, in the form of an entry of `mcp.json`. */
export type McpServerEntry = {
  /** Whether the server is trusted. An editor cannot vouch for a server, so none is. */
  trust: false;
} & (
  | {
      /** The kind of a server that runs as a program. */
      type: 'stdio';
      /** The program to start. */
      command: string;
      /** The program's arguments. */
      args: string[];
      /** The variables to add to the program's environment. */
      env: Record<string, string>;
    }
  | {
      /** The protocol of a server that is reached over the network. */
      type: 'http' | 'sse';
      /** The server's address. */
      url: string;
      /** The headers to send with each request. */
      headers: Record<string, string>;
    }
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
