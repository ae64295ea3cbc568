/** The store of the monthly budgets, in dollars, that the operator has set for single tenants. */
export interface BudgetStore {
  /** Gives the tenant's own budget, or `undefined` when it has none. */
  get(tenant: string): Promise<number | undefined>;
  /** Sets the tenant's own budget. `undefined` removes it. */
  set(tenant: string, usd: number | undefined): Promise<void>;
}
