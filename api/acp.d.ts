import { Agent, Awaitable, Json, Transport } from "@reins/core";
import { Readable, Writable } from "node:stream";
type McpServerEntry = {
  trust: false;
} & ({
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
} | {
  type: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
});
type EditorAgent = Agent & {
  setModel?(model: string): Awaitable<unknown>;
};
interface OpenAgentRequest {
  cwd: string;
  sessionId: string;
  mcpServers: Record<string, McpServerEntry>;
  transport: Transport;
}
type OpenAgent = (request: OpenAgentRequest) => Awaitable<EditorAgent>;
interface ListedSession {
  sessionId: string;
  cwd: string;
  title?: string;
  updatedAt: number;
}
type ListSessions = (query: {
  cwd?: string;
}) => Awaitable<readonly ListedSession[]>;
interface ServeAcpOptions {
  input: Readable;
  output: Writable;
  openAgent: OpenAgent;
  listSessions?: ListSessions;
  context?: Json;
  signal?: AbortSignal;
  agentInfo?: {
    name: string;
    title?: string;
    version: string;
  };
}
export declare function serveAcp(options: ServeAcpOptions): Promise<void>;
export type {
  ListSessions,
  ListedSession,
  McpServerEntry,
  OpenAgent,
  OpenAgentRequest,
  ServeAcpOptions,
};
