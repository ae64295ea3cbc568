export { type BackgroundStore, type BackgroundStoreOptions, createBackgroundStore } from './background-store.ts';
export { type AgentDefinition, loadAgentDefinitions } from './definitions.ts';
export { type SubagentsOptions, subagentsExtension } from './extension.ts';
export type { BackgroundTask } from './task-file.ts';
