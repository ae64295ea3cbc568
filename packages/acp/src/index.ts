export type { McpServerEntry } from './mcp-servers.ts';
export type { OpenAgent, OpenAgentRequest } from './open-sessions.ts';
export { type ServeAcpOptions, serveAcp } from './serve.ts';
export type { ListedSession, ListSessions } from './session-list.ts';
