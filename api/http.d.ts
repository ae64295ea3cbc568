import { Agent, AgentEvent, AgentOptions, ApprovalAnswer, Awaitable, CallPreview, JsonObject, Logger, Need, Question, RunResult, SessionLease, SessionStore } from "@reins/core";
import { z } from "zod";
import { Hono } from "hono";
import { ContractCase } from "@reins/core/testing";
interface NewAuditEntry {
  id: string;
  tenant: string;
  session: string;
  sessionOwner: string;
  seq: number;
  at: number;
  tool: string;
  user: string;
  outcome: string;
  undoOf?: string;
  facts: JsonObject;
  details?: JsonObject;
}
interface AuditEntry extends NewAuditEntry {
  position: number;
  deleted?: {
    by: string;
    at: number;
  };
  lastUndo?: Pick<NewAuditEntry, 'id' | 'at' | 'user' | 'outcome'>;
}
interface AuditQuery extends Partial<Pick<NewAuditEntry, 'tool' | 'user' | 'outcome' | 'sessionOwner'>> {
  from?: number;
  to?: number;
  after?: Pick<AuditEntry, 'at' | 'position'>;
  limit: number;
  maxBytes: number;
}
interface AuditStore {
  put(entries: readonly NewAuditEntry[]): Promise<void>;
  get(tenant: string, id: string): Promise<AuditEntry | undefined>;
  list(tenant: string, query: AuditQuery): Promise<AuditEntry[]>;
  markDeleted(session: string, deleted: {
    by: string;
    at: number;
  }): Promise<void>;
  eraseDetails(tenant: string, ids: readonly string[]): Promise<void>;
}
interface RunHead {
  id: string;
  kind: string;
  attempt: number;
  bytes: number;
  idempotencyKey?: string;
}
interface BusySession {
  session: string;
  version?: string;
  hasInterruption: boolean;
  held?: boolean;
}
interface BegunRun {
  run: RunRecord;
  lastEventSeq: number;
  projectedSeq: number | null | undefined;
  mayHaveWritten: boolean;
}
interface DailyUsage extends TenantUsage {
  day: string;
  model: string;
  costUsd: number;
  unpricedCalls: number;
}
interface Projection {
  after: number | null;
  seq: number;
  usage: readonly DailyUsage[];
  suspended?: boolean;
}
interface ListedSession extends SessionRecord {
  updatedAt: number;
  status: 'idle' | 'running' | 'suspended';
}
interface SessionSearch {
  limit: number;
  order?: 'created' | 'updated';
  after?: {
    time: number;
    key: string;
  };
  text?: string;
  createdBy?: string;
  status?: ListedSession['status'];
}
interface RecordIndexes {
  renameSession(key: string, title: string): Promise<void>;
  findSessions(tenant: string, search: SessionSearch): Promise<ListedSession[]>;
  inbox(session: string): Promise<RunHead[]>;
  backlog(): Promise<BusySession[]>;
  runState(id: string): Promise<Pick<RunRecord, 'attempt' | 'result'> | undefined>;
  beginRun(id: string): Promise<BegunRun | undefined>;
  projectedSeq(session: string): Promise<number | null | undefined>;
  unprojectedSessions(after: string, limit: number): Promise<string[]>;
  project(session: string, projection: Projection): Promise<void>;
  usageByDay(tenant: string, period: string): Promise<DailyUsage[]>;
  checkHealth(): Promise<void>;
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
  maxQueuedBytes?: number;
  reportPlace?: boolean;
}
type AdmissionResult = {
  outcome: 'added' | 'duplicate';
  run: RunRecord;
  isFirst?: boolean;
} | {
  outcome: 'no_session' | 'too_many_concurrent' | 'too_many_queued' | 'too_many_queued_bytes';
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
  projection?: Projection;
  mayWrite?: boolean;
  result?: JsonObject;
}
interface StoredEvent {
  seq: number;
  event: JsonObject;
}
interface EventRange {
  after: number;
  limit: number;
  maxBytes?: number;
}
interface RecordStore extends Partial<RecordIndexes> {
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
  events(session: string, range: EventRange): Promise<StoredEvent[]>;
  usage(tenant: string, period: string): Promise<TenantUsage>;
  prune(before: number): Promise<void>;
}
declare const input: z.ZodUnion<readonly [z.ZodString, z.ZodArray<z.ZodDiscriminatedUnion<[z.ZodObject<{
  type: z.ZodLiteral<"text">;
  text: z.ZodString;
}, z.core.$strict>, z.ZodObject<{
  type: z.ZodLiteral<"image">;
  mediaType: z.ZodEnum<{
    "image/gif": "image/gif";
    "image/jpeg": "image/jpeg";
    "image/png": "image/png";
    "image/webp": "image/webp";
  }>;
  data: z.ZodBase64;
}, z.core.$strict>], "type">>]>;
declare const decision: z.ZodObject<{
  approve: z.ZodBoolean;
  note: z.ZodOptional<z.ZodString>;
  arguments: z.ZodOptional<z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>>;
  revision: z.ZodOptional<z.ZodInt>;
}, z.core.$strict>;
declare const settlement: z.ZodObject<{
  applied: z.ZodBoolean;
  note: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;
declare const approval: z.ZodObject<{
  name: z.ZodString;
  arguments: z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>;
  callId: z.ZodString;
  reason: z.ZodString;
  context: z.ZodType<any, unknown, z.core.$ZodTypeInternals<any, unknown>>;
  requestedAt: z.ZodNumber;
  expiresAt: z.ZodNullable<z.ZodNumber>;
  rules: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodString>>>;
  needs: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodObject<{
    role: z.ZodOptional<z.ZodString>;
    count: z.ZodNumber;
  }, z.core.$strip>>>>;
  answers: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodObject<{
    by: z.ZodOptional<z.ZodString>;
    roles: z.ZodArray<z.ZodString>;
    approve: z.ZodBoolean;
    note: z.ZodOptional<z.ZodString>;
    at: z.ZodNumber;
  }, z.core.$strip>>>>;
  preview: z.ZodOptional<z.ZodDiscriminatedUnion<[z.ZodObject<{
    kind: z.ZodLiteral<"text">;
    text: z.ZodString;
  }, z.core.$strip>, z.ZodObject<{
    kind: z.ZodLiteral<"diff">;
    path: z.ZodString;
    oldText: z.ZodNullable<z.ZodString>;
    newText: z.ZodString;
  }, z.core.$strip>], "kind">>;
  notRequester: z.ZodOptional<z.ZodBoolean>;
  editable: z.ZodOptional<z.ZodArray<z.ZodString>>;
  editors: z.ZodOptional<z.ZodArray<z.ZodString>>;
  overdueAt: z.ZodOptional<z.ZodNumber>;
  revision: z.ZodNonOptional<z.ZodOptional<z.ZodNumber>>;
  request: z.ZodOptional<z.ZodString>;
  originalArguments: z.ZodOptional<z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>>;
  undoOf: z.ZodOptional<z.ZodString>;
  id: z.ZodString;
  sessionId: z.ZodString;
  requestedBy: z.ZodString;
}, z.core.$strip>;
declare const unknownWrite: z.ZodObject<{
  name: z.ZodString;
  arguments: z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>;
  callId: z.ZodString;
  reason: z.ZodString;
  key: z.ZodOptional<z.ZodString>;
  startedAt: z.ZodOptional<z.ZodNumber>;
  context: z.ZodOptional<z.ZodType<any, unknown, z.core.$ZodTypeInternals<any, unknown>>>;
  needs: z.ZodOptional<z.ZodArray<z.ZodObject<{
    role: z.ZodOptional<z.ZodString>;
    count: z.ZodNumber;
  }, z.core.$strip>>>;
  answers: z.ZodOptional<z.ZodArray<z.ZodObject<{
    by: z.ZodOptional<z.ZodString>;
    roles: z.ZodArray<z.ZodString>;
    approve: z.ZodBoolean;
    note: z.ZodOptional<z.ZodString>;
    at: z.ZodNumber;
  }, z.core.$strip>>>;
  id: z.ZodString;
  sessionId: z.ZodString;
  requestedBy: z.ZodString;
}, z.core.$strip>;
declare const decided: z.ZodObject<{
  by: z.ZodString;
  at: z.ZodNumber;
  approve: z.ZodOptional<z.ZodBoolean>;
  arguments: z.ZodOptional<z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>>;
  answers: z.ZodOptional<z.ZodArray<z.ZodObject<{
    by: z.ZodOptional<z.ZodString>;
    roles: z.ZodArray<z.ZodString>;
    approve: z.ZodBoolean;
    note: z.ZodOptional<z.ZodString>;
    at: z.ZodNumber;
  }, z.core.$strip>>>;
  applied: z.ZodOptional<z.ZodBoolean>;
  answer: z.ZodOptional<z.ZodString>;
  note: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
declare const approvalDetail: z.ZodObject<{
  approval: z.ZodObject<{
    name: z.ZodString;
    arguments: z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>;
    callId: z.ZodString;
    reason: z.ZodString;
    context: z.ZodType<any, unknown, z.core.$ZodTypeInternals<any, unknown>>;
    requestedAt: z.ZodNumber;
    expiresAt: z.ZodNullable<z.ZodNumber>;
    rules: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodString>>>;
    needs: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodObject<{
      role: z.ZodOptional<z.ZodString>;
      count: z.ZodNumber;
    }, z.core.$strip>>>>;
    answers: z.ZodNonOptional<z.ZodOptional<z.ZodArray<z.ZodObject<{
      by: z.ZodOptional<z.ZodString>;
      roles: z.ZodArray<z.ZodString>;
      approve: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      at: z.ZodNumber;
    }, z.core.$strip>>>>;
    preview: z.ZodOptional<z.ZodDiscriminatedUnion<[z.ZodObject<{
      kind: z.ZodLiteral<"text">;
      text: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{
      kind: z.ZodLiteral<"diff">;
      path: z.ZodString;
      oldText: z.ZodNullable<z.ZodString>;
      newText: z.ZodString;
    }, z.core.$strip>], "kind">>;
    notRequester: z.ZodOptional<z.ZodBoolean>;
    editable: z.ZodOptional<z.ZodArray<z.ZodString>>;
    editors: z.ZodOptional<z.ZodArray<z.ZodString>>;
    overdueAt: z.ZodOptional<z.ZodNumber>;
    revision: z.ZodNonOptional<z.ZodOptional<z.ZodNumber>>;
    request: z.ZodOptional<z.ZodString>;
    originalArguments: z.ZodOptional<z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>>;
    undoOf: z.ZodOptional<z.ZodString>;
    id: z.ZodString;
    sessionId: z.ZodString;
    requestedBy: z.ZodString;
    mayReadSession: z.ZodBoolean;
    mayAnswer: z.ZodBoolean;
    mayRefuse: z.ZodBoolean;
    whyNot: z.ZodOptional<z.ZodEnum<{
      already_answered: "already_answered";
      missing_role: "missing_role";
      not_approver: "not_approver";
      requester: "requester";
    }>>;
  }, z.core.$strip>;
  decided: z.ZodNullable<z.ZodObject<{
    by: z.ZodString;
    at: z.ZodNumber;
    approve: z.ZodOptional<z.ZodBoolean>;
    arguments: z.ZodOptional<z.ZodType<JsonObject, unknown, z.core.$ZodTypeInternals<JsonObject, unknown>>>;
    answers: z.ZodOptional<z.ZodArray<z.ZodObject<{
      by: z.ZodOptional<z.ZodString>;
      roles: z.ZodArray<z.ZodString>;
      approve: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      at: z.ZodNumber;
    }, z.core.$strip>>>;
    applied: z.ZodOptional<z.ZodBoolean>;
    answer: z.ZodOptional<z.ZodString>;
    note: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>>;
  parameters: z.ZodNullable<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
}, z.core.$strip>;
type Approval = z.infer<typeof approval>;
type UnknownWrite = z.infer<typeof unknownWrite>;
type Answer = z.infer<typeof decision>;
type Settlement = z.infer<typeof settlement>;
type RunInput = z.infer<typeof input>;
type ApprovalDetail = z.infer<typeof approvalDetail>;
type Decided = z.infer<typeof decided>;
export declare function eraseFromAudit(store: AuditStore, tenant: string, text: string): Promise<number>;
type TurnEnd = Extract<AgentEvent, {
  type: 'turn_end';
}>;
type ServerNote = {
  type: 'approval_answered';
  callId: string;
  name: string;
  requestedBy: string;
  by: string;
  approve: boolean;
  note?: string;
  arguments?: JsonObject;
} | {
  type: 'question_answered';
  callId: string;
  by: string;
  answer: string;
} | {
  type: 'write_settled';
  callId: string;
  name: string;
  by: string;
  applied: boolean;
  note?: string;
} | {
  type: 'steered';
  text: string;
  by: string;
} | {
  type: 'cancelled';
  by: string;
};
interface RunEnd {
  parentCallId?: undefined;
  unsent?: {
    input: RunInput;
    by: string;
  };
}
type RunEvent = Exclude<AgentEvent, TurnEnd> | (TurnEnd & {
  parentCallId: string;
}) | (TurnEnd & RunResult & RunEnd) | ServerNote;
type SessionEvent = (RunEvent & {
  runId: string;
  time: number;
}) | {
  type: 'events_pruned';
  upTo: number;
} | {
  type: 'stream_lagged';
};
type ChangeEvent = {
  type: 'session_changed';
  sessionId?: string;
} | {
  type: 'pending_changed';
};
interface BudgetStore {
  get(tenant: string): Promise<number | undefined>;
  set(tenant: string, usd: number | undefined): Promise<void>;
}
export declare const MAX_BUS_BYTES = 7000;
interface Bus {
  publish(topic: string, message: string, audience?: 'watchers'): void;
  subscribe(topic: string, listener: (message: string) => void): () => void;
  watch?(topic: string, listener: (message: string) => void, onReady?: () => void): () => void;
  isWatched?(topic: string): boolean;
}
type WaitKind = 'approval' | 'question' | 'write';
interface StoredWait {
  sessionId: string;
  callId: string;
  since: number;
  position: number;
}
interface WaitQuery {
  prefix: string;
  kind: WaitKind;
  callId?: string;
  after?: Pick<StoredWait, 'since' | 'position'>;
  limit: number;
}
interface JournalIndexes {
  waits(query: WaitQuery): Promise<StoredWait[]>;
  due(time: number, limit: number): Promise<string[]>;
  deleteHeld(lease: SessionLease): Promise<void>;
  sync(): Promise<void>;
  checkHealth(): Promise<void>;
}
interface QueueWorker {
  stop(): Promise<void>;
}
interface WorkOptions {
  concurrency: number;
  room?(): number;
}
interface RunQueue {
  enqueue(session: string): Promise<void>;
  work(handler: (session: string) => Promise<void>, options: WorkOptions): Promise<QueueWorker>;
}
interface TokenRecord {
  id: string;
  hash: string;
  tenant: string;
  user: string;
  canApprove: boolean;
  roles?: string[];
  ownSessions?: boolean;
  createdAt: number;
}
interface TokenStore {
  add(token: TokenRecord): Promise<void>;
  find(hash: string): Promise<TokenRecord | undefined>;
  list(): Promise<TokenRecord[]>;
  revoke(id: string): Promise<boolean>;
}
interface WebhookDelivery {
  id: string;
  body: string;
  createdAt: number;
}
interface WebhookStore {
  add(deliveries: readonly WebhookDelivery[]): Promise<void>;
  claim(claim: {
    now: number;
    until: number;
    limit: number;
  }): Promise<(WebhookDelivery & {
    attempts: number;
  })[]>;
  reschedule(id: string, dueAt: number): Promise<void>;
  remove(id: string): Promise<void>;
}
interface Backend {
  sessionStore: SessionStore & Partial<JournalIndexes>;
  tokens: TokenStore;
  records: RecordStore;
  queue: RunQueue;
  bus: Bus;
  audit?: AuditStore;
  webhooks?: WebhookStore;
  budgets?: BudgetStore;
}
interface Identity {
  tenant: string;
  user: string;
  roles?: readonly string[];
  ownSessions?: boolean;
}
interface SessionOwnership {
  id: string;
  tenant: string;
  createdBy: string;
}
type SessionAction = 'read' | 'write' | 'delete';
type AgentWiring = Required<Pick<AgentOptions, 'sessionId' | 'sessionStore' | 'transport' | 'extensions'>>;
interface WebhookOptions {
  url: string;
  secret: string;
  consoleUrl: string;
  includeArguments?: boolean;
}
interface ServerLimits {
  bodyBytes: number;
  threadBytes?: number;
  concurrentRuns: number;
  queuedRuns: number;
  queuedBytes?: number;
  monthlyTokens: number;
  monthlyUsd?: number;
  streams: number;
  streamBufferBytes: number;
  workers: number;
  stuckCallMs?: number;
  retentionDays: number;
}
interface AgentServerOptions<Who extends Pick<Identity, 'tenant' | 'user'> = Identity> {
  backend: Backend;
  authenticate(request: Request): Awaitable<Who | undefined | null>;
  canApprove?(who: Who, call: Approval | UnknownWrite, answer: Partial<Answer & Settlement>): Awaitable<boolean>;
  canAccess?(who: Who, session: SessionOwnership, action: SessionAction): Awaitable<boolean>;
  openAgent(wiring: AgentWiring, owner: {
    tenant: string;
  }): Awaitable<Agent>;
  monthlyTokensOf?(tenant: string): Awaitable<number | undefined>;
  monthlyUsdOf?(tenant: string): Awaitable<number | undefined>;
  questions?: boolean;
  clientTools?: readonly string[];
  corsOrigins?: readonly string[];
  webhook?: WebhookOptions;
  limits?: Partial<ServerLimits>;
  banner?: string;
  logger?: Logger;
}
export declare const DEFAULT_LIMITS: Readonly<Required<ServerLimits>>;
interface JwtOptions {
  jwksUrl: string;
  issuer: string;
  audience: string;
  tenantClaim?: string;
  userClaim?: string;
  rolesClaim?: string;
  ownSessions?: boolean;
}
interface AgentServer {
  app: Hono;
  close(options?: {
    drainMs?: number;
  }): Promise<void>;
}
export declare function createAgentServer<Who extends Pick<Identity, 'tenant' | 'user'>>(options: AgentServerOptions<Who>): Promise<AgentServer>;
interface TokenRights {
  canApprove?: boolean;
}
interface BearerOptions {
  jwt?: JwtOptions;
}
export declare function issueToken(store: TokenStore, { tenant, user, canApprove, ...who }: Identity & TokenRights): Promise<{
  id: string;
  token: string;
}>;
export declare function revokeToken(store: TokenStore, tokenOrId: string): Promise<boolean>;
export declare function bearerTokens(store: TokenStore, { jwt }?: BearerOptions): {
  authenticate(request: Request): Promise<Identity | undefined>;
  canApprove(who: Identity, call?: unknown, answer?: unknown): boolean;
};
interface WebhookEvent {
  type: `approval.${'requested' | 'overdue' | 'answered' | 'expired'}` | 'question.asked' | 'write.unknown';
  timestamp: string;
  data: {
    id: string;
    tenant: string;
    sessionId: string;
    name: string;
    requestedBy: string;
    url: string;
    rules?: string[];
    needs?: Need[];
    revision?: number;
    overdueAt?: number;
    expiresAt?: number | null;
    answer?: ApprovalAnswer;
    arguments?: JsonObject;
    reason?: string;
    preview?: CallPreview;
    question?: Question;
  };
}
declare function auditStoreContract(open: () => Awaitable<AuditStore>): ContractCase[];
declare function budgetStoreContract(open: () => Awaitable<BudgetStore>): ContractCase[];
interface KitOptions {
  timeoutMs?: number;
}
declare function busContract(open: () => Awaitable<[Bus, Bus]>, options?: KitOptions): ContractCase[];
declare function recordStoreContract(open: () => Awaitable<RecordStore>): ContractCase[];
declare function runQueueContract(open: () => Awaitable<RunQueue>, options?: KitOptions): ContractCase[];
declare function tokenStoreContract(open: () => Awaitable<TokenStore>): ContractCase[];
declare function webhookStoreContract(open: () => Awaitable<WebhookStore>): ContractCase[];
declare namespace testing_d_exports {
  export {
    auditStoreContract,
    budgetStoreContract,
    busContract,
    recordStoreContract,
    runQueueContract,
    tokenStoreContract,
    webhookStoreContract,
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
  type Answer,
  type Approval,
  type ApprovalDetail,
  type AuditEntry,
  type AuditQuery,
  type AuditStore,
  type Backend,
  type BegunRun,
  type BudgetStore,
  type Bus,
  type BusySession,
  type ChangeEvent,
  type DailyUsage,
  type Decided,
  type Identity,
  type JournalIndexes,
  type JwtOptions,
  type ListedSession,
  type NewAuditEntry,
  type NewRun,
  type NewSession,
  type Projection,
  type QueueWorker,
  type RecordIndexes,
  type RecordStore,
  type RunHead,
  type RunProgress,
  type RunQueue,
  type RunRecord,
  type ServerLimits,
  type SessionAction,
  type SessionEvent,
  type SessionOwnership,
  type SessionRecord,
  type SessionSearch,
  type Settlement,
  type StoredEvent,
  type StoredWait,
  type TenantUsage,
  type TokenRecord,
  type TokenStore,
  type UnknownWrite,
  type WaitKind,
  type WaitQuery,
  type WebhookDelivery,
  type WebhookEvent,
  type WebhookOptions,
  type WebhookStore,
  sqlite_d_exports as sqlite,
  testing_d_exports as testing,
};
