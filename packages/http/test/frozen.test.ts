import { cpSync } from 'node:fs';
import { test } from 'vitest';
import { checkVersion1, checkVersion2 } from './support/frozen.ts';
import { scratchFolder } from './support/harness.ts';

test.each([
  [1, checkVersion1],
  [2, checkVersion2],
])('a data folder of version %i carries on, and its writes are in the audit trail', (version, check) => {
  const folder = scratchFolder();
  cpSync(new URL(`fixtures/data-v${version}`, import.meta.url), folder, { recursive: true });
  return check({ folder });
});
