import { readFileSync } from 'node:fs';
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { allow, createPolicy, limit, rule } from '@reins/policy';
import { expect, test } from 'vitest';
import { checkVersion1, checkVersion2 } from '../../http/test/support/frozen.ts';
import { describeWithPostgres, open, sql } from './support/postgres.ts';

describeWithPostgres('a frozen database', (server) => {
  async function restore(version) {
    const url = await server.createDatabase();
    const dump = readFileSync(new URL(`fixtures/data-v${version}.sql`, import.meta.url), 'utf8');
    // A dump makes its functions before their tables. The killed server's lease has run out on any day.
    await sql(url, `SET check_function_bodies = off; ${dump}; UPDATE reins.leases SET expires_at = now()`);
    return open(url);
  }

  test.each([
    [1, checkVersion1],
    [2, checkVersion2],
  ])('of version %i carries on, and its writes are in the audit trail', async (version, check) => {
    const backend = await restore(version);
    await check({ wrap: () => backend });
  });

  test('of version 2 still counts the 7 that were spent of a limit of 10', async () => {
    const rules = [
      rule('any', 'pay', () => allow()),
      limit('ever', 'pay', { amount: ({ args }) => args.amount, max: 10, windowMs: 3e12 }),
    ];
    const agent = new Agent({
      llmClient: scriptedClient([]),
      tools: [
        tool({ name: 'pay', description: 'Pays.', parameters: { type: 'object' }, sideEffect: true, execute() {} }),
      ],
      extensions: [createPolicy({ store: (await restore(2)).limitStore('acme'), rules })],
    });
    const denials = async (amount) => (await agent.callTool('pay', { amount })).denials.length;
    expect([await denials(4), await denials(3)]).toEqual([1, 0]);
  });
});
