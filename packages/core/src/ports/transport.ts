import type { AgentEvent } from '../events.ts';
import type { Awaitable, JsonObject, Untyped } from '../json.ts';
import type { Message } from '../messages.ts';
import type { CallScope } from './permission-engine.ts';

/** What a call would do, for the person who is asked. */
export type CallPreview =
  { kind: 'diff'; path: string; oldText: string | null; newText: string } | { kind: 'text'; text: string };

export interface ConfirmRequest<Context = Untyped> extends CallScope<Context> {
  name: string;
  arguments: JsonObject;
  reason: string;
  source: string;
  rule?: string;
  preview?: CallPreview;
  /** Whether `remember` in the answer would have an effect. */
  canRemember: boolean;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

export interface DetailedDecision {
  approve: boolean;
  by?: string;
  note?: string;
  /** Replaces the call's arguments. They pass validation and the gate again. */
  arguments?: JsonObject;
  /** Gives the same answer to calls like this one for the rest of the session. */
  remember?: boolean;
}

export type Decision = boolean | DetailedDecision;

export interface Question {
  question: string;
  header?: string;
  options?: string[];
  multiple?: boolean;
  allowCustom?: boolean;
}

export type IterationAction =
  { action: 'stop' } | { action: 'continue' } | { action: 'new_instruction'; message: string };

/** The way to whoever watches and answers. What a transport leaves out is answered as by `defaultTransport`. */
export interface Transport<Context = Untyped> {
  /** Never awaited; an error is only logged. Events are shared between listeners, so treat them as read-only. */
  emit?(event: AgentEvent): void;
  confirmTool?(request: ConfirmRequest<Context>): Awaitable<Decision | 'defer'>;
  askUser?(question: Question, options: { signal: AbortSignal }): Awaitable<string>;
  onMaxIterations?(count: number, messages: readonly Message[]): Awaitable<IterationAction>;
}

/** Nobody is there: it refuses, reports the user unavailable, and stops. */
export const defaultTransport: Required<Transport> = {
  emit() {},
  confirmTool: () => false,
  askUser: () => 'The user is not available to answer. Go on with what you know, or say what you need.',
  onMaxIterations: () => ({ action: 'stop' }),
};
