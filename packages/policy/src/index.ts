export { type Backtest, type BacktestCall, type BacktestQuery, backtest, type RuleReport } from './backtest.ts';
export { cardNumbers } from './card-numbers.ts';
export { inMemoryLimitStore } from './in-memory-store.ts';
export type { LimitClaim, LimitQuery, LimitReservation, LimitStore } from './limit-store.ts';
export { createPolicy, isPolicy, type Policy, type PolicyOptions } from './policy.ts';
export { type QuarantineOptions, quarantine } from './quarantine.ts';
export {
  type LimitOptions,
  limit,
  type PastCall,
  type Rule,
  type RuleCall,
  type RuleOptions,
  rule,
  type Tools,
} from './rules.ts';
export { scrub } from './scrub.ts';
export { type AskOptions, allow, ask, deny, type Verdict } from './verdicts.ts';
