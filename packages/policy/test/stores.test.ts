import { inMemoryLimitStore } from '@reins/policy';
import { sqliteLimitStore } from '@reins/policy/sqlite';
import { limitStoreContract } from '@reins/policy/testing';
import { describe, test } from 'vitest';

describe.each([
  ['in memory', inMemoryLimitStore],
  ['SQLite', () => sqliteLimitStore(':memory:')],
])('%s', (_, create) => {
  for (const { name, run } of limitStoreContract(create)) test(name, run);
});
