export { openPostgres, type Postgres, type PostgresOptions } from './open.ts';
export type { PostgresSessionStore } from './session-store.ts';
