import { Agent, AgentOptions, Awaitable, Extension, JsonObject, LlmClient, LlmClient as LlmClient$1, Logger, Logger as Logger$1, PermissionEngine, PermissionMode, SessionStore, Tool, Transport, Untyped } from "@reins/core";
import { LedgerOptions, ReplayConfig, ReplayConfig as ReplayConfig$1 } from "@reins/observability";
import { FileSystem, FileSystem as FileSystem$1, SandboxPolicy, SandboxPolicy as SandboxPolicy$1, ShellExecutor, ShellExecutor as ShellExecutor$1 } from "@reins/capabilities";
import { McpManager, McpManager as McpManager$1, McpRegistry, McpRegistry as McpRegistry$1, McpServerConfig, McpServerConfig as McpServerConfig$1 } from "@reins/mcp";
import { MemoryManager, MemoryManager as MemoryManager$1, MemoryStore } from "@reins/memory";
import { Environment } from "@reins/node-kit";
import { PermissionRule, PlanSession, PlanSession as PlanSession$1 } from "@reins/permissions";
import { SkillManager, SkillManager as SkillManager$1 } from "@reins/skills";
import { AgentDefinition, AgentDefinition as AgentDefinition$1, BackgroundStore, BackgroundStore as BackgroundStore$1 } from "@reins/subagents";
declare const API_FORMATS: readonly ['openai-completions', 'openai-responses', 'anthropic-messages'];
type ApiFormat = (typeof API_FORMATS)[number];
interface ProviderOptions {
  apiKey: string;
  baseUrl: string;
  model: string;
  apiFormat?: ApiFormat;
}
interface ModelOptions extends ProviderOptions {
  temperature?: number;
  maxTokens?: number;
  extraBody?: JsonObject;
  promptCache?: 'off' | 'anthropic';
  promptCacheTtl?: '5m' | '1h';
}
type PassedThrough = 'transport' | 'permissionEngine' | 'maxContextTokens' | 'compactionController' | 'logger' | 'authorize' | 'commands' | 'sessionStore' | 'sessionId' | 'limits' | 'extensions';
interface CreateAgentOptions<Context = Untyped> extends Partial<ModelOptions>, Pick<AgentOptions<Context>, PassedThrough> {
  workingDirectory: string;
  llmClient?: LlmClient$1;
  permissionMode?: Exclude<PermissionMode, 'plan'>;
  planSession?: PlanSession$1;
  extraTools?: readonly Tool<Untyped, Context>[];
  disableTools?: readonly string[];
  enabledTools?: readonly string[];
  builtins?: boolean | readonly string[];
  mcpManager?: McpManager$1;
  extraMcpServers?: Readonly<Record<string, McpServerConfig$1>>;
  mcpRegistry?: McpRegistry$1;
  projectInstructions?: string;
  instructions?: string;
  memoryManager?: MemoryManager$1;
  skillManager?: SkillManager$1;
  filesystem?: FileSystem$1;
  shell?: ShellExecutor$1;
  bgStore?: BackgroundStore$1 | null;
  sandboxPolicy?: SandboxPolicy$1 | null;
  replayConfig?: ReplayConfig$1 | null;
  enableBuiltinAgents?: boolean;
  agents?: readonly AgentDefinition$1[];
  ledger?: boolean | Partial<LedgerOptions> | null;
  allowCidrs?: readonly string[];
  env?: Environment;
  home?: string;
  trustProject?: boolean;
  onWarning?(message: string): void;
}
interface EnvironmentOptions<Context = Untyped> extends CreateAgentOptions<Context> {
  envFile?: boolean;
  extraRules?: readonly PermissionRule[];
}
declare class FactoryAgent<Context = Untyped> extends Agent<Context> {
  #private;
  setModel(model: string): void;
  setProvider(provider: Partial<ProviderOptions>): Promise<void>;
  startReplay(): string | null;
  reloadReplayConfig(): Promise<ReplayConfig$1>;
  addTool(tool: Tool<Untyped, Context>): void;
  close(): Promise<void>;
}
export declare function buildFromEnvironment<Context = Untyped>(overrides: EnvironmentOptions<Context>): Promise<FactoryAgent<Context>>;
export declare function createAgent<Context = Untyped>(options: CreateAgentOptions<Context>): Promise<FactoryAgent<Context>>;
interface Setting {
  name: string;
  value: string;
  source: string;
}
interface DiscoveredSettings {
  settings: Setting[];
  rules: PermissionRule[];
  warnings: string[];
  modelConfigured: boolean;
  missing: string[];
  projectFiles: string[];
  modelOptions: Partial<ModelOptions> & {
    env: Environment;
  };
  providers: Record<string, ProviderOptions>;
}
export declare function discoverSettings(options: EnvironmentOptions): Promise<DiscoveredSettings>;
interface ClientSurroundings {
  env?: Environment;
  logger?: Logger$1;
}
export declare function createLlmClient({ env, logger, ...options }: Partial<ModelOptions> & ClientSurroundings): Promise<LlmClient$1>;
interface Project<Context = Untyped> extends Pick<AgentOptions<Context>, 'instructions' | 'tools' | 'authorize' | 'commands'> {
  root: string;
  builtins?: boolean | readonly string[];
}
type BuildProject = (root: string) => Awaitable<Project>;
export declare function loadPlugin(file: string): Promise<BuildProject>;
export declare function openProject(build: BuildProject, root: string): Promise<Project>;
export type {
  AgentDefinition,
  ApiFormat,
  BackgroundStore,
  BuildProject,
  CreateAgentOptions,
  DiscoveredSettings,
  EnvironmentOptions,
  Extension,
  FactoryAgent,
  FileSystem,
  LlmClient,
  Logger,
  McpManager,
  McpRegistry,
  McpServerConfig,
  MemoryManager,
  MemoryStore,
  ModelOptions,
  PermissionEngine,
  PlanSession,
  Project,
  ProviderOptions,
  ReplayConfig,
  SandboxPolicy,
  SessionStore,
  ShellExecutor,
  SkillManager,
  Transport,
};
