import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';

/** Loaded on first use, so that a host that only keeps checkpoints never loads the native module. */
export function sqliteDriver(): typeof Sqlite {
  return createRequire(import.meta.url)('better-sqlite3');
}
