import { Agent, AgentOptions, Awaitable, Command, Extension, JsonObject, LlmClient, LlmClient as LlmClient$1, Logger, Logger as Logger$1, PermissionEngine, PermissionEngine as PermissionEngine$1, PermissionMode, Price, SessionStore, Tool, Transport, Untyped } from "@reins/core";
import { LedgerOptions, ReplayConfig, ReplayConfig as ReplayConfig$1 } from "@reins/observability";
import { PermissionRule, PlanSession, PlanSession as PlanSession$1, SessionGrants, SessionGrants as SessionGrants$1 } from "@reins/permissions";
import { FileSystem, FileSystem as FileSystem$1, SandboxPolicy, SandboxPolicy as SandboxPolicy$1, ShellExecutor, ShellExecutor as ShellExecutor$1 } from "@reins/capabilities";
import { McpManager, McpManager as McpManager$1, McpRegistry, McpRegistry as McpRegistry$1, McpServerConfig, McpServerConfig as McpServerConfig$1 } from "@reins/mcp";
import { MemoryManager, MemoryManager as MemoryManager$1, MemoryStore } from "@reins/memory";
import { Environment } from "@reins/node-kit";
import { SdkClient } from "@reins/provider-openai";
import { SkillManager, SkillManager as SkillManager$1 } from "@reins/skills";
import { AgentDefinition, AgentDefinition as AgentDefinition$1, BackgroundStore, BackgroundStore as BackgroundStore$1 } from "@reins/subagents";
import { LimitStore } from "@reins/policy";
declare const API_FORMATS: readonly ['openai-completions', 'openai-responses', 'anthropic-messages'];
type ApiFormat = (typeof API_FORMATS)[number];
interface ProviderOptions {
  apiKey: string;
  baseUrl: string;
  model: string;
  apiFormat?: ApiFormat;
}
interface ModelOptions extends ProviderOptions {
  client?: SdkClient;
  temperature?: number;
  maxTokens?: number;
  extraBody?: JsonObject;
  headers?: Readonly<Record<string, string>>;
  promptCache?: 'off' | 'anthropic';
  promptCacheTtl?: '5m' | '1h';
  price?: Price;
  contextWindow?: number;
  structuredOutput?: 'auto' | 'native' | 'prompt';
  firstEventTimeoutMs?: number;
  idleTimeoutMs?: number;
  thinkingTimeoutMs?: number;
  maxAttempts?: number;
  retryDelayMs?: number;
  fallbacks?: readonly Partial<Omit<ModelOptions, 'fallbacks'>>[];
}
type PassedThrough = 'transport' | 'permissionEngine' | 'maxContextTokens' | 'compactionController' | 'logger' | 'authorize' | 'askUnlessAllowed' | 'commands' | 'sessionStore' | 'sessionId' | 'limits' | 'extensions';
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
  hideEnvFile?: boolean;
  knownProviders?: boolean;
  extraRules?: readonly PermissionRule[];
}
type OrIterable<Value> = Value extends readonly (infer Item)[] ? Iterable<Item> : Value;
type Lenient<Options> = { [Name in keyof Options]: OrIterable<Options[Name]> | (undefined extends Options[Name] ? null : never); };
interface ModelInfo {
  model: string;
  baseUrl?: string;
  apiFormat?: ApiFormat;
  contextWindow: number;
  maxTokens?: number;
  price?: Price;
  fallbacks: string[];
}
declare class FactoryAgent<Context = Untyped> extends Agent<Context> {
  #private;
  readonly permissionEngine: PermissionEngine$1 | undefined;
  readonly sandbox: string;
  readonly ledgerDirectory: string | undefined;
  get modelInfo(): ModelInfo;
  get grants(): SessionGrants$1 | undefined;
  listModels({ signal }?: {
    signal?: AbortSignal;
  }): Promise<string[]>;
  setModel(model: string): void;
  setProvider(provider: Lenient<Partial<ModelOptions>>): Promise<void>;
  startReplay(): string | null;
  reloadReplayConfig(): Promise<ReplayConfig$1>;
  addTool(tool: Tool<Untyped, Context>): void;
  close(): Promise<void>;
}
export declare function buildFromEnvironment<Context = Untyped>(given?: Partial<EnvironmentOptions<Context>> | Lenient<Partial<EnvironmentOptions<Context>>>): Promise<FactoryAgent<Context>>;
export declare function createAgent<Context = Untyped>(given: CreateAgentOptions<Context> | Lenient<CreateAgentOptions<Context>>): Promise<FactoryAgent<Context>>;
interface Setting {
  name: string;
  value: string;
  source: string;
}
interface DiscoveredSettings {
  settings: Setting[];
  rules: PermissionRule[];
  warnings: string[];
  provider: string;
  modelConfigured: boolean;
  needsModel: boolean;
  missing: string[];
  projectFiles: string[];
  instructionFiles: string[];
  modelOptions: Partial<ModelOptions> & {
    env: Environment;
  };
  providers: Record<string, ProviderOptions>;
}
export declare function discoverSettings(given?: Lenient<Partial<EnvironmentOptions>>): Promise<DiscoveredSettings>;
interface KnownProvider {
  label: string;
  baseUrl: string;
  apiFormat: ApiFormat;
  needsKey: boolean;
}
export declare const KNOWN_PROVIDERS: Readonly<Record<string, KnownProvider>>;
interface ModelChoice {
  provider: string;
  model: string;
  home?: string;
}
export declare function saveModelChoice({ provider, model, home }: ModelChoice): Promise<string>;
interface ClientSurroundings {
  env?: Environment;
  logger?: Logger$1;
}
export declare function createLlmClient(given: Lenient<Partial<ModelOptions> & ClientSurroundings>): Promise<LlmClient$1>;
interface ListModelsOptions extends Partial<ModelOptions>, ClientSurroundings {
  signal?: AbortSignal;
}
export declare function listModels(options: ListModelsOptions): Promise<string[]>;
interface Project<Context = Untyped> extends Pick<AgentOptions<Context>, 'instructions' | 'tools' | 'authorize' | 'commands' | 'extensions' | 'limits'> {
  root: string;
  builtins?: boolean | readonly string[];
  askUnlessAllowed?: boolean;
}
interface ProjectDefinition<Context = Untyped> extends Omit<Project<Context>, 'tools' | 'commands'> {
  tools?: Iterable<NonNullable<Project<Context>['tools']>[number]>;
  commands?: readonly Command[] | Readonly<Record<string, Command['run']>>;
}
interface ProjectHost {
  limitStore?: LimitStore;
}
type BuildProject<Built extends ProjectDefinition = Project> = {
  build(root: string, host?: ProjectHost): Awaitable<Built>;
}['build'];
export declare function loadPlugin(file: string): Promise<BuildProject>;
export declare function openProject(build: BuildProject<ProjectDefinition>, root: string, host?: ProjectHost): Promise<Project>;
export declare function projectOptions<Context>({ root: _root, tools, builtins, ...rest }: Project<Context>): Partial<CreateAgentOptions<Context>>;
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
  KnownProvider,
  ListModelsOptions,
  LlmClient,
  Logger,
  McpManager,
  McpRegistry,
  McpServerConfig,
  MemoryManager,
  MemoryStore,
  ModelChoice,
  ModelInfo,
  ModelOptions,
  PermissionEngine,
  PlanSession,
  Project,
  ProjectDefinition,
  ProjectHost,
  ProviderOptions,
  ReplayConfig,
  SandboxPolicy,
  SessionGrants,
  SessionStore,
  ShellExecutor,
  SkillManager,
  Transport,
};
