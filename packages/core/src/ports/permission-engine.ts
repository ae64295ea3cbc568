import type { Awaitable, Untyped } from '../json.ts';

export type PermissionMode = 'read-only' | 'workspace-write' | 'full-access' | 'plan';

/** Whose call it is. */
export interface CallScope<Context = Untyped> {
  context: Context;
  root: string | undefined;
  sessionId: string;
  executionId: string;
  callId: string;
}

export interface GatedCall<Context = Untyped> extends CallScope<Context> {
  name: string;
  /** Validated, and frozen. */
  arguments: Record<string, Untyped>;
  sideEffect: boolean;
  /** What the tool asks for when nobody has an opinion. */
  needsApproval: boolean;
}

export type PermissionQuery = Pick<GatedCall, 'name' | 'arguments'> & Partial<GatedCall>;

export interface PermissionDecision {
  action: 'allow' | 'ask' | 'deny';
  /** For people and the model. It may quote arguments. */
  reason: string;
  /** Where the decision came from. Like `rule` it reaches logs, so it never quotes arguments. */
  source?: string;
  rule?: string;
}

export interface PermissionEngine {
  /** `undefined` is no opinion. A throw denies. */
  decide(call: PermissionQuery): Awaitable<PermissionDecision | undefined>;
  readonly mode?: PermissionMode;
  setMode?(mode: PermissionMode): void;
  /** Gives this answer to calls like this one for the rest of `call.sessionId`. */
  remember?(call: PermissionQuery, action: 'allow' | 'deny'): Awaitable<void>;
}

/** The host's own policy. Exactly `true` passes and `'ask'` asks; all else, and a throw, denies. */
export type Authorize<Context = Untyped> = (call: GatedCall<Context>) => Awaitable<boolean | 'ask'>;
