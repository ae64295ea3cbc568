import { setTimeout as sleep } from 'node:timers/promises';
import type { Awaitable } from '@reins/core';
import { type ContractCase, ensure, ensureEqual } from '@reins/core/testing';
import type { RunQueue } from '../ports/run-queue.ts';
import { casesOf, eventually, type KitOptions } from './cases.ts';

/** Long enough for a broken queue to show itself. A sound one passes however long it is. */
const SETTLE_MS = 200;

/** A worker whose jobs last until `finish` is called. */
async function heldWorker(queue: RunQueue, concurrency: number) {
  const begun: string[] = [];
  const { promise, resolve: finish } = Promise.withResolvers<void>();
  const handler = (session: string) => {
    begun.push(session);
    return promise;
  };
  const worker = await queue.work(handler, { concurrency });
  return { begun, finish, stop: () => worker.stop() };
}

/** `open` gives an empty queue with no worker for each case. Takeover needs processes, and is not checked here. */
export function runQueueContract(open: () => Awaitable<RunQueue>, options: KitOptions = {}): ContractCase[] {
  type Held = Awaited<ReturnType<typeof heldWorker>>;
  const withWorker = async (queue: RunQueue, concurrency: number, check: (worker: Held) => Promise<void>) => {
    const worker = await heldWorker(queue, concurrency);
    try {
      await check(worker);
    } finally {
      worker.finish();
      await worker.stop();
    }
  };

  return casesOf(open, {
    async 'delivers a job that was queued before any worker'(queue) {
      await queue.enqueue("acme:o'neil");
      await withWorker(queue, 1, ({ begun }) =>
        eventually(() => begun[0] === "acme:o'neil", 'the job is delivered', options),
      );
    },
    "runs one session's jobs one at a time, and loses none that comes meanwhile": (queue) =>
      withWorker(queue, 4, async ({ begun, finish }) => {
        await queue.enqueue('a');
        await eventually(() => begun.length > 0, 'the first job begins', options);
        await queue.enqueue('a');
        await queue.enqueue('b');
        await eventually(() => begun.includes('b'), 'another session does not wait', options);
        await sleep(SETTLE_MS);
        ensureEqual(begun, ['a', 'b'], 'the jobs that have begun');
        finish();
        await eventually(() => begun.length > 2, 'the job that came meanwhile begins', options);
      }),
    'runs as many at once as it is told': (queue) =>
      withWorker(queue, 40, async ({ begun, finish }) => {
        for (let index = 0; index < 45; index++) await queue.enqueue(`s${index}`);
        await eventually(() => begun.length >= 40, 'forty jobs run at once', options);
        await sleep(SETTLE_MS);
        ensureEqual(begun.length, 40, 'the number of running jobs');
        finish();
        await eventually(() => new Set(begun).size === 45, 'the rest follow', options);
      }),
    async 'delivers again after a rejection'(queue) {
      let deliveries = 0;
      const failOnce = async () => ensure(++deliveries > 1, 'this handler fails on purpose');
      const worker = await queue.work(failOnce, { concurrency: 1 });
      await queue.enqueue('a');
      await eventually(() => deliveries > 1, 'a rejected job comes again', options).finally(() => worker.stop());
    },
    'stops only when its handlers have settled': (queue) =>
      withWorker(queue, 2, async ({ begun, finish, stop }) => {
        await queue.enqueue('a');
        await eventually(() => begun.length > 0, 'the job begins', options);
        const stopping = stop().then(() => 'stopped');
        ensureEqual(await Promise.race([stopping, sleep(SETTLE_MS, 'waiting')]), 'waiting', 'a busy worker');
        finish();
        await stopping;
        await queue.enqueue('b');
        await sleep(SETTLE_MS);
        ensureEqual(begun, ['a'], 'the jobs of a stopped worker');
      }),
  });
}
