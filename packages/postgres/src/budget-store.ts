import type { BudgetStore } from '@reins/http';
import type { Database } from './database.ts';

const SET =
  'INSERT INTO reins.budgets VALUES ($1, $2) ON CONFLICT (tenant) DO UPDATE SET usd = $2 RETURNING reins.durably()';

export function budgetStore({ query }: Database): BudgetStore {
  return {
    async get(tenant) {
      const [row] = await query<{ usd: number }>('SELECT usd FROM reins.budgets WHERE tenant = $1', [tenant]);
      return row?.usd;
    },
    async set(tenant, usd) {
      if (usd === undefined)
        await query('DELETE FROM reins.budgets WHERE tenant = $1 RETURNING reins.durably()', [tenant]);
      else await query(SET, [tenant, usd]);
    },
  };
}
