import { createHash } from 'node:crypto';
import { z } from 'zod';
import { sessionOf } from '../access.ts';
import { ApiError } from '../api-error.ts';
import { AgUiTranslator } from '../live/ag-ui-translator.ts';
import { Feed } from '../live/feed.ts';
import { dataField, HEARTBEAT, sseResponse } from '../live/sse.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import * as schemas from '../schemas.ts';
import { SESSION_ID } from '../session-key.ts';
import { type Run, readRun } from '../work/runs.ts';
import { submitAnswer } from './answers.ts';
import { type Call, isStillAuthorized, parse, route } from './route.ts';
import { addSession } from './sessions.ts';
import { approvalsAhead, submitInput } from './submit.ts';

const runAgentInput = () =>
  z.looseObject({
    threadId: z.string().min(1),
    runId: z.string().min(1),
    messages: z
      .array(z.looseObject({ role: z.string(), content: z.unknown().optional() }))
      .describe('Only the last is read, and it must be from the user: the server keeps the history.'),
    resume: z
      .array(
        z.looseObject({
          interruptId: z.string(),
          status: z.enum(['resolved', 'cancelled']),
          payload: z.unknown().optional(),
        }),
      )
      .max(100)
      .optional(),
  });

type AgUiCall = Call<z.infer<ReturnType<typeof runAgentInput>>>;

const digest = (text: string) => createHash('sha256').update(text).digest('hex');

/** Images must be inline: the server fetches nothing on a client's word. */
function inputOf({ body }: AgUiCall): schemas.RunInput {
  const last = body.messages.at(-1);
  if (last?.role !== 'user') throw new ApiError('invalid_request', 'The last message must be from the user.');
  const content = Array.isArray(last.content)
    ? last.content.map((part) =>
        part?.source?.type === 'data'
          ? { type: part.type, mediaType: part.source.mimeType, data: part.source.value }
          : { type: part?.type, text: part?.text },
      )
    : last.content;
  return parse(schemas.input, content, 'content');
}

function answersOf({ body }: AgUiCall) {
  return (body.resume ?? []).map(({ interruptId, status, payload }) => ({
    callId: interruptId,
    answer: status === 'cancelled' ? { approve: false } : parse(schemas.decision, payload, 'payload'),
  }));
}

/** Follows runs to the end of the last. The store is asked too, since a retried request finds them ended. */
async function* follow(call: AgUiCall, feed: Feed, runs: Run[]): AsyncGenerator<string> {
  const { host, body } = call;
  const translator = new AgUiTranslator(body.threadId, body.runId);
  const send = (events: object[]) => events.map(dataField).join('') || HEARTBEAT;
  const ids = new Set(runs.map(({ id }) => id));
  const last = runs.at(-1) as Run;
  try {
    yield send(translator.start());
    if (last.result) return yield send(translator.finish(last.result));
    for await (const frames of feed.read(isStillAuthorized(call))) {
      for (const { event } of frames) {
        if (event?.type === 'turn_end' && event.runId === last.id && !event.parentCallId) {
          return yield send(translator.finish(event as never));
        }
        if (event && ids.has(event.runId)) yield send(translator.translate(event));
        const earlierRunEnded = event?.type === 'turn_end' && !ids.has(event.runId);
        if (event && !earlierRunEnded) continue;
        // An earlier run's approvals may be keeping this one from starting.
        const record = await host.backend.records.run(last.id);
        const pendingApprovals = record ? await approvalsAhead(host, readRun(record)) : [];
        if (pendingApprovals.length) return yield send(translator.interrupt(pendingApprovals));
        yield HEARTBEAT;
      }
    }
    yield send(
      translator.fail('stream_closed', 'The stream was closed early. The run goes on: send this request again.'),
    );
  } finally {
    feed.close();
  }
}

async function submitRuns(call: AgUiCall, session: SessionRecord, sessionId: string, input?: schemas.RunInput) {
  if (input) return [await submitInput(call, session.key, input, `ag-ui ${digest(call.body.runId)}`)];
  const runs: Run[] = [];
  for (const { callId, answer } of answersOf(call)) {
    runs.push(await submitAnswer(call, { kind: 'answer', answer }, { callId, sessionId }));
  }
  return runs;
}

export const agUiRoute = () =>
  route({
    name: 'runAgUi',
    method: 'POST',
    path: '/v1/ag-ui',
    summary: 'Run over the AG-UI protocol; approvals are its interrupts',
    body: runAgentInput(),
    replies: { 200: 'text/event-stream' },
    async handle(call) {
      const { threadId, resume } = call.body;
      const id = SESSION_ID.test(threadId) ? threadId : digest(threadId);
      const input = resume?.length ? undefined : inputOf(call);
      const session = input ? await addSession(call, id) : await sessionOf({ ...call, id }, 'read');
      const feed = new Feed(call.host, session, session.lastEventSeq);
      try {
        const runs = await submitRuns(call, session, id, input);
        return sseResponse(follow(call, feed, runs), () => feed.close(), call.host.logger);
      } catch (error) {
        feed.close();
        throw error;
      }
    },
  });
