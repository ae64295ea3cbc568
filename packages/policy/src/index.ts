export { inMemoryLimitStore } from './in-memory-store.ts';
export type { LimitClaim, LimitQuery, LimitReservation, LimitStore } from './limit-store.ts';
