import type { FileSystem, SandboxPolicy, ShellExecutor } from '@reins/capabilities';
import type { AgentOptions, JsonObject, LlmClient, PermissionMode, Tool, Untyped } from '@reins/core';
import type { McpManager, McpRegistry, McpServerConfig } from '@reins/mcp';
import type { MemoryManager } from '@reins/memory';
import type { Environment } from '@reins/node-kit';
import type { LedgerOptions, ReplayConfig } from '@reins/observability';
import type { PermissionRule, PlanSession } from '@reins/permissions';
import type { SkillManager } from '@reins/skills';
import type { AgentDefinition, BackgroundStore } from '@reins/subagents';

export const API_FORMATS = ['openai-completions', 'openai-responses', 'anthropic-messages'] as const;
export const STARTING_MODES = ['read-only', 'workspace-write', 'full-access'] as const;

export type ApiFormat = (typeof API_FORMATS)[number];

export interface ProviderOptions {
  apiKey: string;
  baseUrl: string;
  model: string;
  /** Default `openai-completions`. It is never guessed from the URL. */
  apiFormat?: ApiFormat;
}

export interface ModelOptions extends ProviderOptions {
  temperature?: number;
  maxTokens?: number;
  extraBody?: JsonObject;
  promptCache?: 'off' | 'anthropic';
  promptCacheTtl?: '5m' | '1h';
}

type PassedThrough =
  | 'transport'
  | 'permissionEngine'
  | 'maxContextTokens'
  | 'compactionController'
  | 'logger'
  | 'authorize'
  | 'askUnlessAllowed'
  | 'commands'
  | 'sessionStore'
  | 'sessionId'
  | 'limits'
  | 'extensions';

export interface CreateAgentOptions<Context = Untyped>
  extends Partial<ModelOptions>,
    Pick<AgentOptions<Context>, PassedThrough> {
  workingDirectory: string;
  llmClient?: LlmClient;
  permissionMode?: Exclude<PermissionMode, 'plan'>;
  planSession?: PlanSession;
  /** Registered last, so they replace built-in tools of the same name. */
  extraTools?: readonly Tool<Untyped, Context>[];
  disableTools?: readonly string[];
  /** Which of Reins's own tools are offered; `[]` is none. It approves nothing, and spares extra and MCP tools. */
  enabledTools?: readonly string[];
  /** A project's choice. `false` is its own tools alone; a list adds those built-in tools. Both leave MCP out. */
  builtins?: boolean | readonly string[];
  mcpManager?: McpManager;
  extraMcpServers?: Readonly<Record<string, McpServerConfig>>;
  mcpRegistry?: McpRegistry;
  /** Leads the system prompt. Default: the working directory's `AGENTS.md`. */
  projectInstructions?: string;
  /** Follows the project's instructions, in place of Reins's short default. */
  instructions?: string;
  memoryManager?: MemoryManager;
  skillManager?: SkillManager;
  filesystem?: FileSystem;
  shell?: ShellExecutor;
  bgStore?: BackgroundStore | null;
  sandboxPolicy?: SandboxPolicy | null;
  replayConfig?: ReplayConfig | null;
  enableBuiltinAgents?: boolean;
  agents?: readonly AgentDefinition[];
  ledger?: boolean | Partial<LedgerOptions> | null;
  /** Ranges that `web_fetch` may reach although they are not public. */
  allowCidrs?: readonly string[];
  /** For child processes, proxies and MCP's `$VAR`. Default: the process's. */
  env?: Environment;
  home?: string;
  /** Whether the project's `.env`, `mcp.json` and `mode` setting count. Default true. */
  trustProject?: boolean;
  /** Hears what was skipped or ignored while the agent was built. The logger does too. */
  onWarning?(message: string): void;
}

export interface EnvironmentOptions<Context = Untyped> extends CreateAgentOptions<Context> {
  /** False skips `.env`. */
  envFile?: boolean;
  /** Rules that follow the user's own. */
  extraRules?: readonly PermissionRule[];
}
