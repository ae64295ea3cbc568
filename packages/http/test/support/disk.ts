import { fdatasync, fstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './harness.ts';

const SYNC_MS = 2;

/**
 * Keeps each database of a data folder as it was at its last sync. `cut` gives a new folder with all that a power cut
 * would have spared. The test must have mocked `fdatasync` of `node:fs`.
 */
export function watchSyncs(folder) {
  const copyOf = (name) => [name, readFileSync(join(folder, name))];
  const logs = () => readdirSync(folder).filter((name) => name.endsWith('-wal'));
  const onDisk = new Map(readdirSync(folder).map(copyOf));
  const disk = {
    syncs: 0,
    cut() {
      const spared = scratchFolder();
      for (const [name, bytes] of onDisk) writeFileSync(join(spared, name), bytes);
      // The leases name this process, which the power cut would have ended.
      if (onDisk.has('sessions.db')) new Database(join(spared, 'sessions.db')).exec('DELETE FROM leases').close();
      return spared;
    },
  };
  fdatasync.mockImplementation((descriptor, done) => {
    const log = logs().find((name) => statSync(join(folder, name)).ino === fstatSync(descriptor).ino);
    const copies = log ? [log, log.replace('-wal', '')].map(copyOf) : [];
    disk.syncs += 1;
    setTimeout(() => {
      for (const copy of copies) onDisk.set(...copy);
      done(null);
    }, SYNC_MS);
  });
  onTestFinished(() => void fdatasync.mockReset());
  return disk;
}
