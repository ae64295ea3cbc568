import type { Settings } from './options.ts';

export const currentPeriod = () => new Date().toISOString().slice(0, 7);

async function budgetOf({ monthlyTokensOf, limits }: Settings, tenant: string): Promise<number | null> {
  const budget = (await monthlyTokensOf?.(tenant)) ?? limits.monthlyTokens;
  return budget === Number.POSITIVE_INFINITY ? null : budget;
}

export async function usageOf(settings: Settings, tenant: string) {
  const period = currentPeriod();
  return {
    period,
    ...(await settings.backend.records.usage(tenant, period)),
    budget: await budgetOf(settings, tenant),
  };
}

/** Why the tenant may spend no more, if so. `storeSpending` brings the count up to date before it is read. */
export async function budgetRefusal(settings: Settings, tenant: string, storeSpending?: () => Promise<void>) {
  const budget = await budgetOf(settings, tenant);
  if (budget === null) return undefined;
  await storeSpending?.();
  const period = currentPeriod();
  const { inputTokens, outputTokens } = await settings.backend.records.usage(tenant, period);
  if (inputTokens + outputTokens < budget) return undefined;
  return `This tenant has spent its ${budget} tokens for ${period}. Wait for the next month, or ask for a larger budget.`;
}
