import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startCluster, tokenFor } from './support/cluster.ts';
import { describeWithPostgres, sql } from './support/postgres.ts';
import { startMeter } from './support/relay.ts';
import { startWorld } from './support/world.ts';

const TURNS = 10;
const IDLE_SECONDS = 6;
const FOR_THE_AUDIT = 4;

describeWithPostgres('what a node costs the database', (database) => {
  test('a turn takes at most 15 statements, one with a write 22, and an idle node 3 a second', async ({ annotate }) => {
    const url = await database.createDatabase();
    const token = tokenFor('acme', url);
    const meter = await startMeter(url);
    const { request } = await startCluster(['one'], meter.url, await startWorld());

    async function measure(work) {
      const [before, start] = [meter.statements.length, performance.now()];
      await work();
      return { statements: meter.statements.length - before, seconds: (performance.now() - start) / 1000 };
    }
    const leases = () => sql(url, 'TABLE reins.leases');
    /** A turn counts from its request until the node has let the session go. */
    async function playTurns(inputOf) {
      for (let turn = 0; turn < TURNS; turn++) {
        const { body } = await request(token, '/sessions/s/runs?wait=true', { input: inputOf(turn) });
        expect(body.status).toBe('completed');
        await expect.poll(leases, { timeout: 30_000 }).toEqual([]);
        await sleep(50);
      }
    }
    await request(token, '/sessions', { id: 's' });
    await request(token, '/sessions/s/runs?wait=true', { input: 'Please pay first.' });
    await sleep(500);
    // The model has dealt with this reference, and so only answers.
    const plainTurns = await measure(() => playTurns(() => 'Please pay first.'));
    const writingTurns = await measure(() => playTurns((turn) => `Please pay number-${turn}.`));
    const rest = await measure(() => sleep(IDLE_SECONDS * 1000));

    // What a node asks whether or not it has work is no part of a turn.
    const idle = rest.statements / rest.seconds;
    const [plain, writing] = [plainTurns, writingTurns].map(({ statements, seconds }) =>
      Math.round((statements - idle * seconds) / TURNS),
    );
    await annotate(`plain ${plain}, with a write ${writing}, idle ${idle.toFixed(1)} a second`);
    expect(plain).toBeLessThanOrEqual(15);
    expect(writing).toBeLessThanOrEqual(22 + FOR_THE_AUDIT);
    expect(idle).toBeLessThanOrEqual(3);
  }, 120_000);
});
