export type { McpOAuthConfig, McpServerConfig } from './config.ts';
export { mcpExtension } from './extension.ts';
export { createMcpManager, type McpManager, type McpManagerOptions } from './manager.ts';
export type { McpLogin } from './oauth.ts';
export { type FileMcpRegistryOptions, fileMcpRegistry, inMemoryMcpRegistry, type McpRegistry } from './registry.ts';
export type { McpServerStatus } from './server.ts';
