import type { Awaitable } from '@reins/core';
import { type ContractCase, ensureEqual } from '@reins/core/testing';
import type { BudgetStore } from '../ports/budget-store.ts';
import { casesOf } from './cases.ts';

/** The checks that a `BudgetStore` must pass. `open` gives an empty store for each case. */
export function budgetStoreContract(open: () => Awaitable<BudgetStore>): ContractCase[] {
  return casesOf(open, {
    async "sets, replaces and removes one tenant's budget"(store) {
      await store.set('other', 7);
      for (const usd of [12.34, 0, undefined]) {
        await store.set('acme', usd);
        ensureEqual(await store.get('acme'), usd, 'the budget');
      }
      ensureEqual(await store.get('other'), 7, "another tenant's budget");
    },
  });
}
