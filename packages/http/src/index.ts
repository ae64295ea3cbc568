export {
  type AgentServerOptions,
  type AgentWiring,
  DEFAULT_LIMITS,
  type Identity,
  type ServerLimits,
} from './options.ts';
export type { Backend } from './ports/backend.ts';
export { type Bus, MAX_BUS_BYTES } from './ports/bus.ts';
export type {
  Admission,
  AdmissionResult,
  NewRun,
  NewSession,
  RecordStore,
  RunProgress,
  RunRecord,
  SessionRecord,
  StoredEvent,
  TenantUsage,
} from './ports/record-store.ts';
export type { QueueWorker, RunQueue } from './ports/run-queue.ts';
export type { TokenRecord, TokenStore } from './ports/token-store.ts';
export type { Approval, UnknownWrite } from './schemas.ts';
export { type AgentServer, createAgentServer } from './server.ts';
export { bearerTokens, issueToken, revokeToken } from './tokens.ts';
