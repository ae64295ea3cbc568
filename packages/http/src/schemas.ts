import type { JsonObject, Untyped } from '@reins/core';
import { z } from 'zod';
import { ERROR_CODES } from './api-error.ts';
import { SESSION_ID } from './session-key.ts';

const MOST_LEVELS = 64;

function isShallow(value: unknown, levels = MOST_LEVELS): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isShallow(child, levels - 1));
}

const time = z.number().describe('Epoch milliseconds.');
const callArguments = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
const note = z.string().max(4000).optional();

export const text = z.string().regex(/\S/, 'must not be blank');
export const sessionId = z.string().regex(SESSION_ID, 'must be 1 to 64 letters, digits, "_" or "-"');
export const count = (most: number, fallback: number) => z.coerce.number().int().min(1).max(most).default(fallback);
export const position = z.coerce.number().int().min(0);
export const waitQuery = z.object({
  wait: z.stringbool().optional().describe('`true` answers with the result once the run has ended.'),
});

const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text }),
  z.strictObject({
    type: z.literal('image'),
    mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    data: z.base64().min(1),
  }),
]);
export const input = z.union([text, z.array(part).min(1)], 'must be text, or a list of text and image parts');

export const decision = z.strictObject({
  approve: z.boolean(),
  note,
  arguments: callArguments
    .refine((value) => isShallow(value), `must nest at most ${MOST_LEVELS} levels deep`)
    .optional()
    .describe("Replaces the call's arguments. They pass validation and the gate again."),
});
export const settlement = z.strictObject({ applied: z.boolean(), note });

const call = z.object({ callId: z.string(), name: z.string(), arguments: callArguments, reason: z.string() });
const waitingCall = call.extend({
  context: z.any() as z.ZodType<Untyped>,
  requestedAt: time,
  expiresAt: time.nullable(),
});
const placed = { id: z.string().describe('The same as `callId`.'), sessionId: z.string() };

export const unknownWrite = call.extend(placed);
export const approval = waitingCall.extend({ ...placed, requestedBy: z.string() });

const tokens = { inputTokens: z.number(), outputTokens: z.number() };
const tokenCounts = z.object({
  ...tokens,
  reasoningTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
});

export const tenantUsage = z.object({
  period: z.string().describe('The calendar month (UTC), such as `2027-01`.'),
  ...tokens,
  budget: z.number().nullable(),
});

export const runResult = z.object({
  runId: z.string(),
  status: z.enum(['completed', 'suspended', 'cancelled', 'interrupted', 'failed']),
  reason: z.string(),
  output: z.string(),
  error: z.string().optional(),
  executionId: z.string(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  usage: tokenCounts.extend({ byModel: z.record(z.string(), tokenCounts), complete: z.boolean() }),
  cleanupComplete: z.boolean(),
  pendingWrites: z.array(call),
  pendingApprovals: z.array(waitingCall),
  denials: z.array(call),
});

export const acceptedRun = z.object({
  runId: z.string(),
  status: z
    .enum(['queued', 'running', 'suspended'])
    .optional()
    .describe('`suspended`: the input is kept, and runs once the approvals of an earlier run are answered.'),
  reason: z.literal('approval_pending').optional(),
  pendingApprovals: z.array(waitingCall).optional(),
});

export const sessionSummary = z.object({ id: z.string(), title: z.string(), createdBy: z.string(), createdAt: time });

export const sessionDetail = sessionSummary.extend({
  status: z.enum(['idle', 'running', 'suspended']),
  lastEventId: z.number(),
  queuedRuns: z.array(z.object({ runId: z.string(), by: z.string(), input })).describe('Inputs not yet begun.'),
  approvals: z.array(approval),
  writes: z.array(unknownWrite),
});

export const errorBody = z.object({ error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }) });

export type Approval = z.infer<typeof approval>;
export type UnknownWrite = z.infer<typeof unknownWrite>;
export type Answer = z.infer<typeof decision>;
export type Settlement = z.infer<typeof settlement>;
export type RunInput = z.infer<typeof input>;
