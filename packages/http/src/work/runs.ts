import { inspect } from 'node:util';
import { type JsonObject, pendingOf, type RunResult, type SessionInfo } from '@reins/core';
import type { Identity } from '../options.ts';
import type { RunRecord } from '../ports/record-store.ts';
import type { Answer, Approval, RunInput, Settlement, UnknownWrite } from '../schemas.ts';

/** Stored with each request, so that a process never acts on one that a newer release wrote. */
const REQUEST_VERSION = 1;

export type RunRequest = { who: Identity } & (
  | { kind: 'input'; input: RunInput }
  /** Joins the turn that is under way, or becomes an input when it comes too late. */
  | { kind: 'steer'; input: string }
  | { kind: 'answer'; call: Approval; answer: Answer }
  | { kind: 'settle'; call: UnknownWrite; answer: Settlement }
  | { kind: 'cancel' }
);

export interface Run extends Omit<RunRecord, 'request' | 'result'> {
  request: RunRequest;
  result?: RunResult;
}

export const asJson = (value: object) => value as JsonObject;

export const storedRequest = (request: RunRequest) => asJson({ v: REQUEST_VERSION, ...request });

export function readRun(record: RunRecord): Run {
  if (record.request.v !== REQUEST_VERSION) {
    throw new Error(`Run ${record.id} has format ${inspect(record.request.v)}, which needs a newer Reins.`);
  }
  return record as unknown as Run;
}

export const bringsInput = ({ request }: Run) => request.kind === 'input' || request.kind === 'steer';

export const isTurn = ({ request }: Run) => request.kind !== 'cancel' && request.kind !== 'settle';

/** The approvals that keep new input waiting. */
export const blockingApprovals = (info: SessionInfo | undefined) => (info ? pendingOf(info).approvals : []);

/** Runs go in order, except that a begun one is finished first, a cancel jumps ahead, and inputs wait for approvals. */
export function nextRun(unfinished: readonly Run[], info: SessionInfo | undefined): Run | undefined {
  const urgent = unfinished.find((run) => run.attempt > 0) ?? unfinished.find((run) => run.request.kind === 'cancel');
  if (urgent) return urgent;
  return blockingApprovals(info).length ? unfinished.find((run) => !bringsInput(run)) : unfinished[0];
}

/** The result of a run that ends without a turn of the agent's. */
export function plainResult(run: Run, ending: Pick<RunResult, 'status' | 'reason' | 'error'>): RunResult {
  const counts = { inputTokens: 0, outputTokens: 0, reasoningTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  return {
    ...ending,
    output: '',
    executionId: run.id,
    modelCalls: 0,
    toolCalls: 0,
    usage: { ...counts, byModel: {}, complete: true },
    cleanupComplete: true,
    pendingWrites: [],
    pendingApprovals: [],
    denials: [],
  };
}
