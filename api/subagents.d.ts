import { Extension, Logger, Usage } from "@reins/core";
declare const STATUSES: readonly ['pending', 'running', 'completed', 'failed', 'cancelled'];
interface BackgroundTask {
  id: string;
  sessionId: string;
  agentName: string;
  task: string;
  status: (typeof STATUSES)[number];
  result: string | null;
  error: string | null;
  incompleteReason: string | null;
  createdAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  turns: number;
  toolCalls: number;
  tokens: number;
  durationMs: number;
  usage: Usage | null;
  pid: number | null;
}
interface BackgroundStoreOptions {
  path?: string;
  maxConcurrent?: number | null;
  logger?: Logger;
}
export declare function createBackgroundStore(options?: BackgroundStoreOptions): BackgroundStore;
declare class BackgroundStore {
  #private;
  readonly maxConcurrent: number | null;
  constructor({ path, maxConcurrent, logger }: BackgroundStoreOptions);
  list(): Promise<BackgroundTask[]>;
  get(id: string): Promise<BackgroundTask | undefined>;
  cancel(id: string): Promise<boolean>;
  delete(id: string): Promise<boolean>;
  close(): Promise<void>;
}
interface AgentDefinition {
  name: string;
  description: string;
  instructions?: string;
  tools?: readonly string[];
  maxTurns?: number;
  model?: string;
  temperature?: number;
}
export declare function loadAgentDefinitions({ root, logger }: {
  root: string;
  logger?: Logger;
}): Promise<AgentDefinition[]>;
interface SubagentsOptions {
  agents?: readonly AgentDefinition[];
  builtin?: boolean;
  store?: BackgroundStore | null;
}
export declare function subagentsExtension({ agents, builtin, store }?: SubagentsOptions): Extension;
export type {
  AgentDefinition,
  BackgroundStore,
  BackgroundStoreOptions,
  BackgroundTask,
  SubagentsOptions,
};
