import { auditStoreContract, budgetStoreContract, webhookStoreContract } from '@reins/http/testing';
import { openPostgres } from '@reins/postgres';
import { beforeAll, describe, test } from 'vitest';
import { describeWithPostgres, sql } from './support/postgres.ts';

describeWithPostgres('the audit trail, webhooks and budgets', (server) => {
  describe('stores', () => {
    let url;
    let backend;
    beforeAll(async () => {
      url = await server.createDatabase();
      backend = await openPostgres({ url });
      return () => backend.close();
    });
    const empty = (table) => () => sql(url, `DELETE FROM reins.${table}`).then(() => backend[table]);

    describe.each([
      ['AuditStore', auditStoreContract(empty('audit'))],
      ['WebhookStore', webhookStoreContract(empty('webhooks'))],
      ['BudgetStore', budgetStoreContract(empty('budgets'))],
    ])('%s', (_, cases) => {
      for (const { name, run } of cases) test(name, run);
    });
  });
});
