import { Agent, AgentOptions, Awaitable, JsonObject, Logger, SessionStore, Untyped } from "@reins/core";
import { z } from "zod";
import { Hono } from "hono";
import { ContractCase } from "@reins/core/testing";
export declare const MAX_BUS_BYTES = 7000;
interface Bus {
  publish(topic: string, message: string): void;
  subscribe(topic: string, listener: (message: string) => void): () => void;
}
interface NewSession {
  key: string;
  tenant: string;
  createdBy: string;
  createdAt: number;
}
interface SessionRecord extends NewSession {
  title: string;
  lastEventSeq: number;
}
interface NewRun {
  id: string;
  session: string;
  tenant: string;
  idempotencyKey?: string;
  request: JsonObject;
  createdAt: number;
}
interface RunRecord extends NewRun {
  attempt: number;
  result?: JsonObject;
}
interface Admission {
  title?: string;
  maxConcurrent?: number;
  maxQueued?: number;
}
type AdmissionResult = {
  outcome: 'added' | 'duplicate';
  run: RunRecord;
} | {
  outcome: 'no_session' | 'too_many_concurrent' | 'too_many_queued';
};
interface TenantUsage {
  inputTokens: number;
  outputTokens: number;
}
interface RunProgress {
  runId: string;
  attempt: number;
  time: number;
  events: readonly JsonObject[];
  spent?: TenantUsage & {
    period: string;
  };
  result?: JsonObject;
}
interface StoredEvent {
  seq: number;
  event: JsonObject;
}
interface RecordStore {
  addSession(session: NewSession): Promise<void>;
  session(key: string): Promise<SessionRecord | undefined>;
  sessions(tenant: string, page: {
    limit: number;
    after?: Pick<NewSession, 'createdAt' | 'key'>;
  }): Promise<SessionRecord[]>;
  deleteSession(key: string): Promise<void>;
  addRun(run: NewRun, admission?: Admission): Promise<AdmissionResult>;
  run(id: string): Promise<RunRecord | undefined>;
  runByKey(tenant: string, idempotencyKey: string): Promise<RunRecord | undefined>;
  unfinishedRuns(session: string): Promise<RunRecord[]>;
  busySessions(time: number): Promise<string[]>;
  startRun(id: string): Promise<number | undefined>;
  recordProgress(progress: RunProgress): Promise<number | undefined>;
  events(session: string, range: {
    after: number;
    limit: number;
  }): Promise<StoredEvent[]>;
  usage(tenant: string, period: string): Promise<TenantUsage>;
  prune(before: number): Promise<void>;
}
interface QueueWorker {
  stop(): Promise<void>;
}
interface RunQueue {
  enqueue(session: string): Promise<void>;
  work(handler: (session: string) => Promise<void>, options: {
    concurrency: number;
  }): Promise<QueueWorker>;
}
interface TokenRecord {
  id: string;
  hash: string;
  tenant: string;
  user: string;
  canApprove: boolean;
  createdAt: number;
}
interface TokenStore {
  add(token: TokenRecord): Promise<void>;
  find(hash: string): Promise<TokenRecord | undefined>;
  list(): Promise<TokenRecord[]>;
  revoke(id: string): Promise<boolean>;
}
interface Backend {
  sessionStore: SessionStore;
  tokens: TokenStore;
  records: RecordStore;
  queue: RunQueue;
  bus: Bus;
}
declare const unknownWrite: z.ZodObject<{
  callId: z.ZodString;
  name: z.ZodString;
  arguments: z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>;
  reason: z.ZodString;
  id: z.ZodString;
  sessionId: z.ZodString;
}, z.core.$strip>;
declare const approval: z.ZodObject<{
  callId: z.ZodString;
  name: z.ZodString;
  arguments: z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>;
  reason: z.ZodString;
  context: z.ZodType<Untyped>;
  requestedAt: z.ZodNumber;
  expiresAt: z.ZodNullable<z.ZodNumber>;
  id: z.ZodString;
  sessionId: z.ZodString;
  requestedBy: z.ZodString;
}, z.core.$strip>;
type Approval = z.infer<typeof approval>;
type UnknownWrite = z.infer<typeof unknownWrite>;
interface Identity {
  tenant: string;
  user: string;
}
type AgentWiring = Required<Pick<AgentOptions, 'sessionId' | 'sessionStore' | 'transport' | 'extensions'>>;
interface ServerLimits {
  bodyBytes: number;
  concurrentRuns: number;
  queuedRuns: number;
  monthlyTokens: number;
  streams: number;
  streamBufferBytes: number;
  workers: number;
  retentionDays: number;
}
interface AgentServerOptions<Who extends Identity = Identity> {
  backend: Backend;
  authenticate(request: Request): Awaitable<Who | undefined | null>;
  canApprove?(who: Who, call: Approval | UnknownWrite): Awaitable<boolean>;
  openAgent(wiring: AgentWiring, owner: {
    tenant: string;
  }): Awaitable<Agent>;
  monthlyTokensOf?(tenant: string): Awaitable<number | undefined>;
  limits?: Partial<ServerLimits>;
  banner?: string;
  logger?: Logger;
}
export declare const DEFAULT_LIMITS: Readonly<ServerLimits>;
interface AgentServer {
  app: Hono;
  close(options?: {
    drainMs?: number;
  }): Promise<void>;
}
export declare function createAgentServer<Who extends Identity>(options: AgentServerOptions<Who>): Promise<AgentServer>;
export declare function issueToken(store: TokenStore, { tenant, user, canApprove }: Identity & {
  canApprove?: boolean;
}): Promise<{
  id: string;
  token: string;
}>;
export declare function revokeToken(store: TokenStore, tokenOrId: string): Promise<boolean>;
export declare function bearerTokens(store: TokenStore): Required<Pick<AgentServerOptions, 'authenticate' | 'canApprove'>>;
interface KitOptions {
  timeoutMs?: number;
}
declare function busContract(open: () => Awaitable<[Bus, Bus]>, options?: KitOptions): ContractCase[];
declare function recordStoreContract(open: () => Awaitable<RecordStore>): ContractCase[];
declare function runQueueContract(open: () => Awaitable<RunQueue>, options?: KitOptions): ContractCase[];
declare function tokenStoreContract(open: () => Awaitable<TokenStore>): ContractCase[];
declare namespace testing_d_exports {
  export {
    busContract,
    recordStoreContract,
    runQueueContract,
    tokenStoreContract,
  };
}
declare namespace sqlite_d_exports {
  export {
    SqliteBackend,
    sqliteBackend,
  };
}
interface SqliteBackend extends Omit<Backend, 'sessionStore'> {
  close(): void;
}
declare function sqliteBackend(path: string): SqliteBackend;
export {
  type Admission,
  type AdmissionResult,
  type AgentServer,
  type AgentServerOptions,
  type AgentWiring,
  type Approval,
  type Backend,
  type Bus,
  type Identity,
  type NewRun,
  type NewSession,
  type QueueWorker,
  type RecordStore,
  type RunProgress,
  type RunQueue,
  type RunRecord,
  type ServerLimits,
  type SessionRecord,
  type StoredEvent,
  type TenantUsage,
  type TokenRecord,
  type TokenStore,
  type UnknownWrite,
  sqlite_d_exports as sqlite,
  testing_d_exports as testing,
};
