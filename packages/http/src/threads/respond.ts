import { sessionOf } from '../access.ts';
import { ApiError } from '../api-error.ts';
import { Feed } from '../live/feed.ts';
import { sseResponse } from '../live/sse.ts';
import type { SessionRecord } from '../ports/record-store.ts';
import type { Call } from '../routes/route.ts';
import { addSession } from '../routes/sessions.ts';
import { inputKey, submitInput } from '../routes/submit.ts';
import { readRun } from '../work/runs.ts';
import { endClientCalls, submitAnswers } from './answers.ts';
import { allowedTools, parseTools } from './client-tools.ts';
import { beforeRun, whereWaitBegan } from './cursors.ts';
import { type Course, follow, playBack, type Translator } from './follow.ts';
import { checkNew, type Posted } from './posted.ts';
import { type PostedMessage, type TurnOfMessage, turnOfMessage, turnOfRun } from './regenerate.ts';
import { sessionIdOfThread } from './turn-ids.ts';

/** What a stream shows: a part of the session's events, or a turn that is over. */
export type Showing = { turnId?: string } & ({ course: Course } | { playback: Parameters<typeof playBack>[1] });

/** Makes the translator for a stream. `turnId` is left out when the stream adds to a reply that the client has. */
type Translate = (turnId: string | undefined) => Translator;

/** The inputs that have not ended. They follow the turn under way, and may have no other stream to show them. */
export async function queuedInputs({ host }: Call, session: SessionRecord): Promise<string[]> {
  return (await host.records.inbox(session.key)).filter(({ kind }) => kind === 'input').map(({ id }) => id);
}

async function answer(call: Call, session: SessionRecord, posted: Posted): Promise<Showing> {
  const runIds = await queuedInputs(call, session);
  const after = await whereWaitBegan(call.host, session, await submitAnswers(call, session, posted));
  return { course: { after, isInTurn: true, runIds } };
}

async function showTurn({ host }: Call, session: SessionRecord, { id, run, stored }: TurnOfMessage): Promise<Showing> {
  if (stored?.ending) return { turnId: id, playback: stored };
  if (!stored && run?.result) return { turnId: id, playback: { messages: [], ending: run.result } };
  const after = run?.attempt === 0 ? session.lastEventSeq : await beforeRun(host, session, id);
  return { turnId: id, course: { after, isInTurn: !run, runIds: run ? [id] : [] } };
}

async function submitMessage(call: Call, session: SessionRecord, posted: Posted, message: PostedMessage) {
  const { host, who } = call;
  const { input, requestKey } = message;
  const isRetry = requestKey && (await host.records.runByKey(who.tenant, inputKey(session.key, requestKey)));
  if (isRetry)
    return showTurn(call, session, await turnOfRun(call, await submitInput(call, session.key, input, requestKey)));

  const turn = await turnOfMessage(call, session.key, message);
  if (turn.run || turn.stored) return showTurn(call, session, turn);
  const { id } = turn;
  const tools = parseTools(checkNew(host, allowedTools(host, posted.tools), 'tools'));
  const isInTurn = await endClientCalls(call, session, posted);
  const details = { id, clientTools: tools.length ? tools : undefined };
  const run = await submitInput(call, session.key, input, requestKey ?? `turn ${id}`, details).catch(async (error) => {
    // Another request for the same message, with another key, has taken the id.
    const record = error instanceof ApiError && error.code !== 'unavailable' ? undefined : await host.records.run(id);
    if (record) return readRun(record);
    throw error;
  });
  return { turnId: run.id, course: { after: session.lastEventSeq, isInTurn, runIds: [run.id] } };
}

/** Streams what `decide` picks. The stream counts against its limit, and listens, before anything is set going. */
export async function streamOf(
  call: Call,
  session: SessionRecord,
  translate: Translate,
  decide: () => Promise<Showing>,
) {
  const { host } = call;
  let feed = new Feed(host, session, session.lastEventSeq, { partial: true });
  try {
    const showing = await decide();
    const translator = translate(showing.turnId);
    if ('playback' in showing) {
      feed.close();
      return sseResponse(playBack(translator, showing.playback), () => {}, host.logger);
    }
    if (showing.course.after !== session.lastEventSeq) {
      feed.close();
      feed = new Feed(host, session, showing.course.after, { partial: true });
    }
    return sseResponse(follow(call, session, feed, showing.course, translator), () => feed.close(), host.logger);
  } catch (error) {
    feed.close();
    throw error;
  }
}

/** Acts on what is new in a posted thread, and streams what follows from it. */
export async function respondTo(call: Call, posted: Posted, translate: Translate): Promise<Response> {
  const { message } = posted;
  const id = sessionIdOfThread(posted.threadId);
  const hasAnswers = posted.decisions.length + posted.results.length > 0;
  if (!message && !hasAnswers) throw new ApiError('invalid_request', 'The last message must be from the user.');
  const session = message ? await addSession(call, id) : await sessionOf({ ...call, id }, 'read');
  return streamOf(call, session, translate, () =>
    message ? submitMessage(call, session, posted, message) : answer(call, session, posted),
  );
}
