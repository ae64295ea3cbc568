export { type BackgroundStore, type BackgroundStoreOptions, createBackgroundStore } from './background-store.ts';
export { type LoadAgentDefinitionsOptions, loadAgentDefinitions } from './definition-files.ts';
export type { AgentDefinition } from './definitions.ts';
export { type SubagentsOptions, subagentsExtension } from './extension.ts';
export type { BackgroundTask } from './task-file.ts';
