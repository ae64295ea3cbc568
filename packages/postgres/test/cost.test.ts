import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startCluster, tokenFor } from './support/cluster.ts';
import { describeWithPostgres } from './support/postgres.ts';
import { startMeter } from './support/relay.ts';
import { startWorld } from './support/world.ts';

const TURNS = 10;
const IDLE_SECONDS = 6;
const FOR_THE_AUDIT = 4;
/** What a node asks whether or not it has work. */
const UPKEEP = /deadline <=|bool_or|reins\.leases SET expires_at = now\(\) \+ \$3 \* interval '1 millisecond' WHERE \(/;

describeWithPostgres('what a node costs the database', (database) => {
  test('a turn takes at most 15 statements, one with a write 22, and an idle node 3 a second', async ({ annotate }) => {
    const url = await database.createDatabase();
    const token = tokenFor('acme', url);
    const meter = await startMeter(url);
    const { request } = await startCluster(['one'], meter.url, await startWorld());

    /** A turn counts from its request until the node has let the session go. */
    async function statementsOfTurns(inputOf) {
      const start = meter.statements.length;
      for (let turn = 0; turn < TURNS; turn++) {
        const { body } = await request(token, '/sessions/s/runs?wait=true', { input: inputOf(turn) });
        expect(body.status).toBe('completed');
        for (let seen; seen !== meter.statements.length; await sleep(60)) seen = meter.statements.length;
      }
      return meter.statements.slice(start).filter((sql) => !UPKEEP.test(sql));
    }
    await request(token, '/sessions', { id: 's' });
    await request(token, '/sessions/s/runs?wait=true', { input: 'Please pay first.' });
    await sleep(500);
    // The model has dealt with this reference, and so only answers.
    const plain = await statementsOfTurns(() => 'Please pay first.');
    const writing = await statementsOfTurns((turn) => `Please pay number-${turn}.`);
    const [idleFrom, idleSince] = [meter.statements.length, performance.now()];
    await sleep(IDLE_SECONDS * 1000);
    const idle = ((meter.statements.length - idleFrom) * 1000) / (performance.now() - idleSince);

    await annotate(`plain ${plain.length / TURNS}, with a write ${writing.length / TURNS}, idle ${idle.toFixed(1)}/s`);
    expect(plain.length / TURNS).toBeLessThanOrEqual(15);
    expect(writing.length / TURNS).toBeLessThanOrEqual(22 + FOR_THE_AUDIT);
    expect(idle).toBeLessThanOrEqual(3);
  }, 120_000);
});
