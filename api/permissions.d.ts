import { Awaitable, ConfigError, Extension, PermissionDecision, PermissionEngine, PermissionMode, PermissionQuery } from "@reins/core";
type Action = PermissionDecision['action'];
interface PermissionRule {
  tool: string;
  action: Action;
  args?: Record<string, string>;
  domain?: {
    url_arg?: string;
    allowlist?: string[];
    blocklist?: string[];
  };
}
interface ShellConfig {
  dialect?: 'posix';
  path?: string;
}
interface PermissionConfig {
  rules: PermissionRule[];
  shell?: ShellConfig;
}
export declare function loadPermissionConfig(home: string): Promise<PermissionConfig>;
type RealPath = (path: string) => Awaitable<string | undefined>;
interface PermissionEngineOptions {
  root: string;
  mode?: PermissionMode;
  rules?: readonly PermissionRule[];
  userRoot?: string;
  realPath?: RealPath;
  allowCidrs?: readonly string[];
  home?: string;
}
interface RuleEngine extends PermissionEngine {
  decide(call: PermissionQuery): Promise<PermissionDecision | undefined>;
  readonly mode: PermissionMode;
  setMode(mode: PermissionMode): void;
  remember(call: PermissionQuery, action: 'allow' | 'deny'): Promise<void>;
}
export declare function createPermissionEngine(options: PermissionEngineOptions): RuleEngine;
interface PlanFileSystem {
  read(path: string): Promise<Uint8Array | string>;
  write(path: string, data: string): Promise<void>;
  realPath?(path: string): Promise<string>;
}
interface PlanSession {
  readonly root: string | undefined;
  readonly active: boolean;
  readonly draft: PlanDraft | undefined;
  enter(): Promise<void>;
  exit(): Promise<void>;
}
type PlanDraft = {
  id: string;
  content: string;
};
export declare function createPlanSession({ root }?: {
  root?: string;
}): PlanSession;
interface PlanExtensionOptions {
  filesystem?: PlanFileSystem;
}
export declare function planExtension(planSession: PlanSession, { filesystem }?: PlanExtensionOptions): Extension;
export declare class PermissionConfigError extends ConfigError {
  name: string;
}
export type {
  PermissionConfig,
  PermissionEngineOptions,
  PermissionRule,
  PlanDraft,
  PlanExtensionOptions,
  PlanFileSystem,
  PlanSession,
  RealPath,
  RuleEngine,
  ShellConfig,
};
