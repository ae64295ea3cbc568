export { loadPermissionConfig, type PermissionConfig, type ShellConfig } from './config.ts';
export { createPermissionEngine, type PermissionEngineOptions, type RuleEngine } from './engine.ts';
export { type PlanExtensionOptions, planExtension } from './plan/plan-extension.ts';
export type { PlanFileSystem } from './plan/plan-file.ts';
export { createPlanSession, type PlanDraft, type PlanSession } from './plan/plan-session.ts';
export type { PermissionRule } from './rules.ts';
export type { Grant, GrantChoice, GrantScope, SessionGrants } from './session-grants.ts';
export { PermissionConfigError } from './validation.ts';
export type { RealPath } from './workspace.ts';
