import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sqliteMemoryStore } from '@reins/memory';
import { onTestFinished } from 'vitest';

export function scratchPath() {
  const folder = mkdtempSync(join(tmpdir(), 'reins-memory-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'memory.db');
}

export function openStore(path = scratchPath()) {
  const store = sqliteMemoryStore(path);
  onTestFinished(() => store.close());
  return store;
}

export const keysOf = (records) => records.map((record) => record.keyNormalized);
