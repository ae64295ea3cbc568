import { z } from 'zod';
import { sessionOf } from '../access.ts';
import { ApiError, notFound } from '../api-error.ts';
import * as schemas from '../schemas.ts';
import { isTurn, nextRun, type Run, readRun } from '../work/runs.ts';
import { type Call, idempotencyKeyOf, json, route } from './route.ts';
import { acceptOrAwait, awaitRun, describeRun, inboxOf, submit, submitInput } from './submit.ts';

/** Longer than a tool gets to stop after its signal. */
const CANCEL_WAIT_MS = 15_000;

export async function cancelSession(call: Call, session: string): Promise<Run> {
  const last = (await inboxOf(call.host, session)).at(-1);
  const waiting = last?.kind === 'cancel' ? await call.host.records.run(last.id) : undefined;
  const run = waiting ? readRun(waiting) : await submit(call.host, session, { kind: 'cancel', who: call.who });
  return awaitRun(call, run, CANCEL_WAIT_MS);
}

export const runRoutes = () => {
  const replies = { 200: schemas.runResult, 202: schemas.acceptedRun };
  const stopping = z.object({ stopped: z.boolean() });
  return [
    route({
      name: 'createRun',
      method: 'POST',
      path: '/v1/sessions/:id/runs',
      summary: 'Give the agent an input',
      query: schemas.waitQuery,
      headers: { 'Idempotency-Key': 'A retry with the same key in this session gives the same run.' },
      body: z.strictObject({ input: schemas.input }),
      replies,
      async handle(call) {
        const key = idempotencyKeyOf(call);
        return acceptOrAwait(call, await submitInput(call, (await sessionOf(call, 'write')).key, call.body.input, key));
      },
    }),

    route({
      name: 'getRun',
      method: 'GET',
      path: '/v1/sessions/:id/runs/:runId',
      summary: "Read a run's result, or how it stands",
      query: schemas.waitQuery,
      replies,
      async handle(call) {
        const { key } = await sessionOf(call, 'read');
        const runId = z.uuid().safeParse(call.context.req.param('runId')).data;
        const record = runId ? await call.host.backend.records.run(runId) : undefined;
        if (record?.session !== key) throw notFound('run');
        return describeRun(call.host, call.query.wait ? await awaitRun(call, readRun(record)) : readRun(record));
      },
    }),

    route({
      name: 'cancel',
      method: 'POST',
      path: '/v1/sessions/:id/cancel',
      summary: 'Stop the turn, void its approvals, and cancel the runs that wait behind it',
      replies: { 200: stopping, 202: stopping },
      async handle(call) {
        const { result } = await cancelSession(call, (await sessionOf(call, 'write')).key);
        return json({ stopped: result?.status === 'completed' }, result ? 200 : 202);
      },
    }),

    route({
      name: 'steer',
      method: 'POST',
      path: '/v1/sessions/:id/steer',
      summary: 'Add text to the turn that is under way',
      headers: {
        'Idempotency-Key': 'A retry with the same key in this session, here or as a run, gives the same run.',
      },
      body: z.strictObject({ text: schemas.text }),
      replies: { 202: schemas.acceptedRun },
      async handle(call) {
        const { host, who, body } = call;
        const { key } = await sessionOf(call, 'write');
        const given = idempotencyKeyOf(call);
        const storedKey = given && `input ${key} ${given}`;
        // The turn may have ended since the first try, which is no reason to refuse the retry.
        if (storedKey && (await host.records.runByKey(who.tenant, storedKey))) {
          return json({ runId: (await submitInput(call, key, body.text, given)).id }, 202);
        }
        const current = nextRun(await inboxOf(host, key), await host.backend.sessionStore.info(key));
        if (!current || !isTurn(current)) {
          throw new ApiError('not_running', 'No turn is under way in this session. Send the text as a run.');
        }
        return json({ runId: (await submit(host, key, { kind: 'steer', who, input: body.text }, storedKey)).id }, 202);
      },
    }),
  ];
};
