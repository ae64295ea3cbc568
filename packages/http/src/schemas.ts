import type { JsonObject, Untyped } from '@reins/core';
import { z } from 'zod';
import { ERROR_CODES } from './api-error.ts';
import { SESSION_ID } from './session-key.ts';
import type { WebhookEvent } from './webhooks/payload.ts';

const MOST_LEVELS = 64;

export const CALL_ID = /^\w{1,128}$/;

function isShallow(value: unknown, levels = MOST_LEVELS): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isShallow(child, levels - 1));
}

const time = z.number().describe('Epoch milliseconds.');
const callArguments = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
const runContext = z.any() as z.ZodType<Untyped>;
const note = z.string().max(4000).optional();

export const text = z.string().regex(/\S/, 'must not be blank');
/** Text that is kept or looked up in a column of its own, where a database may refuse a control character. */
export const line = z
  .string()
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text');
export const sessionId = z.string().regex(SESSION_ID, 'must be 1 to 64 letters, digits, "_" or "-"');
export const count = (most: number, fallback: number) => z.coerce.number().int().min(1).max(most).default(fallback);
export const cursor = (form: RegExp) => z.string().regex(form, 'must be the "next" of the page before').optional();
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
    .describe("Replaces the call's arguments. They are checked against the tool's schema and judged as a new call."),
  revision: z
    .int()
    .min(0)
    .optional()
    .describe('The `revision` that the person saw. If the call has changed since, the answer is refused.'),
});
export const settlement = z.strictObject({ applied: z.boolean(), note });
export const questionReply = z.strictObject({ answer: text });

const need = z.object({ role: z.string().optional(), count: z.number() });
const givenAnswer = z.object({
  by: z.string().optional(),
  roles: z.array(z.string()),
  approve: z.boolean(),
  note: z.string().optional(),
  at: time,
});
const preview = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('diff'), path: z.string(), oldText: z.string().nullable(), newText: z.string() }),
]);

const namedCall = z.object({ name: z.string(), arguments: callArguments });
const call = namedCall.extend({ callId: z.string(), reason: z.string() });
const wait = { context: runContext, requestedAt: time, expiresAt: time.nullable() };

const waitingCall = call.extend({
  ...wait,
  rules: z.array(z.string()).optional(),
  needs: z.array(need).optional(),
  answers: z.array(givenAnswer).optional(),
  preview: preview.optional(),
  notRequester: z.boolean().optional(),
  editable: z.array(z.string()).optional().describe('An approver who changes only these is no requester.'),
  editors: z.array(z.string()).optional().describe('Who changed other arguments, and so counts as a requester.'),
  overdueAt: time.optional(),
  revision: z.number().optional(),
  request: z.string().optional().describe('The start of what the requester wrote.'),
  originalArguments: callArguments.optional(),
  undoOf: z.string().optional(),
});
const startedWrite = call.extend({
  key: z.string().optional().describe('The idempotency key that the tool was given.'),
  startedAt: time.optional(),
  context: runContext.optional(),
  needs: z.array(need).optional(),
  answers: z.array(givenAnswer).optional(),
});
const waitingQuestion = z.object({
  ...wait,
  callId: z.string(),
  name: z.string(),
  question: z.object({
    question: z.string(),
    header: z.string().optional(),
    options: z.array(z.string()).optional(),
    multiple: z.boolean().optional(),
    allowCustom: z.boolean().optional(),
  }),
});

const placed = { id: z.string().describe('The same as `callId`.'), sessionId: z.string(), requestedBy: z.string() };

const approval = waitingCall.required({ rules: true, needs: true, answers: true, revision: true }).extend(placed);
const unknownWrite = startedWrite.extend(placed);
const question = waitingQuestion.extend(placed);

const mayReadSession = z.boolean().describe("Whether the caller may read the call's session.");

const listedApproval = approval.extend({
  mayReadSession,
  mayAnswer: z.boolean().describe("Whether the caller's yes would count."),
  mayRefuse: z.boolean().describe('Whether the caller may say no. A requester may withdraw a call in this way.'),
  whyNot: z.enum(['not_approver', 'requester', 'missing_role', 'already_answered']).optional(),
});
const listedWrite = unknownWrite.extend({ mayReadSession, mayAnswer: z.boolean() });
const listedQuestion = question.extend({ mayReadSession, mayAnswer: z.boolean() });

const decided = z.object({
  by: z.string().describe('Who gave the answer that decided it.'),
  at: time,
  approve: z.boolean().optional().describe('For an approval.'),
  arguments: callArguments.optional().describe('For an approval: the arguments that were approved or refused.'),
  answers: z.array(givenAnswer).optional().describe('For an approval: the answers that stood before this one.'),
  applied: z.boolean().optional().describe('For an unknown write.'),
  answer: z.string().optional().describe('For a question.'),
  note: z.string().optional(),
});

const decidedOrNull = decided.nullable().describe('`null` while the call waits.');

export const questionDetail = z.object({ question: listedQuestion, decided: decidedOrNull });
export const writeDetail = z.object({ write: listedWrite, decided: decidedOrNull });
export const approvalDetail = z.object({
  approval: listedApproval,
  decided: decidedOrNull,
  parameters: z
    .record(z.string(), z.unknown())
    .nullable()
    .describe("The JSON Schema of the tool's arguments, while the call waits and the tool is the agent's own."),
});

const tokens = { inputTokens: z.number(), outputTokens: z.number() };
const costUsd = z.number().nullable().describe('Dollars, or `null` where a model has no price.');
const tokenCounts = z.object({
  ...tokens,
  reasoningTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  costUsd: costUsd.optional(),
});
const spending = z.object({ ...tokens, costUsd });

export const tenantUsage = spending.extend({
  period: z.string().describe('The calendar month (UTC), such as `2027-01`.'),
  knownCostUsd: z.number().describe('The cost of the calls that had a price. This is what counts against `budgetUsd`.'),
  budget: z.number().nullable().describe('The monthly budget in tokens.'),
  budgetUsd: z.number().nullable().describe('The monthly budget in dollars.'),
  byDay: z.record(z.string(), spending).describe('By day (UTC), such as `2027-01-31`, oldest first.'),
  byModel: z.record(z.string(), spending),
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
  pendingWrites: z.array(startedWrite),
  pendingApprovals: z.array(waitingCall),
  pendingQuestions: z.array(waitingQuestion).optional(),
  denials: z.array(call),
  untrusted: z.array(z.string()).optional(),
});

export const acceptedRun = z.object({
  runId: z.string(),
  status: z
    .enum(['queued', 'running', 'suspended'])
    .optional()
    .describe('`suspended`: the input is kept, and runs once what an earlier run waits for has been answered.'),
  reason: z.enum(['approval_pending', 'question_pending']).optional(),
  pendingApprovals: z.array(waitingCall).optional(),
  pendingQuestions: z.array(waitingQuestion).optional(),
});

/** What the reply to an answer holds beside the run that carries the answer. */
const answerOutcome = {
  decided: decided.optional().describe('Who decided the call, and how. It is left out until that is known.'),
  late: z.literal(true).optional().describe('Somebody else had already decided the call in the same way.'),
};
export const answerResult = runResult.extend(answerOutcome);
export const acceptedAnswer = acceptedRun.extend(answerOutcome);

export const sessionStatus = z.enum(['idle', 'running', 'suspended']);

export const sessionSummary = z.object({
  id: z.string(),
  title: z.string(),
  createdBy: z.string(),
  createdAt: time,
  updatedAt: time,
  status: sessionStatus,
});

const queuedRun = z.object({ runId: z.string(), by: z.string(), input });

export const sessionDetail = sessionSummary.extend({
  lastEventId: z.number(),
  queuedRuns: z.array(queuedRun).describe('The inputs that have not begun, up to about 1 MiB of them.'),
  queuedCount: z.number().describe('How many inputs have not begun.'),
  approvals: z.array(listedApproval),
  questions: z.array(listedQuestion),
  writes: z.array(listedWrite),
  mayWrite: z.boolean().describe('Whether the caller may send to, stop and rename the session.'),
  mayDelete: z.boolean(),
});

export const auditOutcome = z.enum(['ok', 'error', 'denied', 'skipped', 'interrupted', 'unknown', 'waiting']);

export const auditRecord = namedCall.extend({
  id: z.string().describe("The call's id."),
  at: time,
  sessionId: z.string(),
  requestedBy: z.string().optional(),
  rules: z.array(z.string()),
  reason: z.string(),
  needs: z.array(need).optional(),
  answers: z.array(givenAnswer),
  voidedAnswers: z.array(givenAnswer).optional().describe('The answers that an edit or a new rule made void.'),
  originalArguments: callArguments.optional(),
  shadow: z
    .array(z.object({ rule: z.string(), action: z.enum(['allow', 'ask', 'deny']), reason: z.string() }))
    .optional(),
  outcome: auditOutcome,
  settledBy: z.string().optional(),
  note: z.string().optional().describe('What the person who settled it wrote.'),
  undo: namedCall.optional().describe('The call that would undo this write.'),
  undoOf: z.string().optional(),
  lastUndo: z
    .object({ id: z.string(), at: time, requestedBy: z.string(), outcome: auditOutcome })
    .optional()
    .describe('The latest attempt to undo this write. It has a record of its own.'),
  sessionDeletedBy: z.string().optional(),
  sessionDeletedAt: time.optional(),
  erased: z.literal(true).optional().describe('The operator has blanked its arguments, reasons and notes.'),
  mayUndo: z.boolean(),
});

export const me = z.object({
  tenant: z.string(),
  user: z.string(),
  roles: z.array(z.string()),
  ownSessions: z.boolean(),
  mayCreate: z.boolean().describe('Whether the caller may create a session.'),
  banner: z.string().optional(),
  questions: z.boolean().describe("Whether this server lets a tool's question wait for an answer."),
  audit: z.boolean().describe('Whether this server keeps an audit trail.'),
  bodyBytes: z.number().describe('The largest request body that the server takes.'),
});

const next = z.string().nullable().describe('Send it as `after` for the next page. `null` ends the list.');

export const sessionPage = z.object({ sessions: z.array(sessionSummary), next });
export const approvalPage = z.object({ approvals: z.array(listedApproval), next });
export const questionPage = z.object({ questions: z.array(listedQuestion), next });
export const writePage = z.object({ writes: z.array(listedWrite), next });
export const auditPage = z.object({ records: z.array(auditRecord), next });
export const messagePage = z.object({
  messages: z.array(
    z.looseObject({
      role: z.enum(['user', 'assistant', 'tool']),
      content: z.array(z.looseObject({ type: z.enum(['text', 'image', 'reasoning', 'tool_call']) })),
    }),
  ),
  next: z.number().nullable(),
});

export const webhookEvent = z.object({
  type: z.enum([
    'approval.requested',
    'approval.overdue',
    'approval.answered',
    'approval.expired',
    'question.asked',
    'write.unknown',
  ]),
  timestamp: z.iso.datetime(),
  data: z.object({
    ...placed,
    tenant: z.string(),
    name: z.string(),
    url: z.string().describe('A link to the call in the console.'),
    ...waitingCall.pick({ rules: true, needs: true, revision: true, overdueAt: true, expiresAt: true }).partial().shape,
    answer: givenAnswer.optional(),
    // These are sent only when the operator asks for them.
    ...waitingCall.pick({ arguments: true, reason: true, preview: true }).partial().shape,
    question: waitingQuestion.shape.question.optional(),
  }),
}) satisfies z.ZodType<WebhookEvent>;

export const errorBody = z.object({
  error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }),
  decided: decided.optional().describe('With `already_answered`: who decided the call, and how.'),
});

/** A call that waits for approval, with its session and who asked for it. */
export type Approval = z.infer<typeof approval>;
/** A write whose outcome is unknown, with its session and who asked for it. */
export type UnknownWrite = z.infer<typeof unknownWrite>;
/** A question that waits for the person whose turn it is. */
export type OpenQuestion = z.infer<typeof question>;
/** A person's answer to an approval. */
export type Answer = z.infer<typeof decision>;
/** A person's finding on whether an unknown write took effect. */
export type Settlement = z.infer<typeof settlement>;
export type QuestionReply = z.infer<typeof questionReply>;
/** A message for the agent: text, or a list of text and image parts. */
export type RunInput = z.infer<typeof input>;
/** The reply of `GET /v1/approvals/:id`. */
export type ApprovalDetail = z.infer<typeof approvalDetail>;
/** Who decided a call that waited, and how. */
export type Decided = z.infer<typeof decided>;
export type ListedApproval = z.infer<typeof listedApproval>;
export type ListedQuestion = z.infer<typeof listedQuestion>;
export type ListedWrite = z.infer<typeof listedWrite>;
export type SessionSummary = z.infer<typeof sessionSummary>;
export type ListedAuditRecord = z.infer<typeof auditRecord>;
export type UsageReport = z.infer<typeof tenantUsage>;
