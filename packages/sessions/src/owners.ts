import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '@reins/node-kit';
import type { Database } from 'better-sqlite3';
import { sqliteDriver } from './driver.ts';

const OWNER_NAME = /^(\d+)-([0-9a-f]*)-[0-9a-f]+$/;
/** A younger file may belong to a store that has made it and is about to lock it. */
const LOCKED_WITHIN_MS = 60_000;

/**
 * Tells living owners of a database from dead ones. Each holds a lock on an empty file in `<database>-owners/`, and
 * the kernel drops that lock with the process. Unlike a pid, this is not fooled by reuse, zombies or containers.
 */
export class Owners {
  readonly self = `${process.pid}-${birthmark(process.pid) ?? ''}-${randomBytes(8).toString('hex')}`;
  readonly #folder: string | undefined;
  #lock: Database | undefined;

  constructor(databasePath: string) {
    this.#folder = databasePath === ':memory:' ? undefined : `${realpathSync(databasePath)}-owners`;
  }

  /** Takes this store's lock, the first time, and clears away those that dead owners left. */
  enter(): void {
    if (this.#lock || !this.#folder) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    for (const owner of readdirSync(this.#folder)) {
      const file = join(this.#folder, owner);
      const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (age > LOCKED_WITHIN_MS && this.isDead(owner)) rmSync(file, { force: true });
    }
    const lock = new (sqliteDriver())(join(this.#folder, this.self));
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    this.#lock = lock;
  }

  leave(): void {
    if (!this.#lock || !this.#folder) return;
    this.#lock.close();
    this.#lock = undefined;
    rmSync(join(this.#folder, this.self), { force: true });
  }

  isDead(owner: string): boolean {
    const [, pid, mark] = OWNER_NAME.exec(owner) ?? [];
    if (!pid || owner === this.self || !this.#folder) return false;
    // A living process lets go of its lock when it closes its store, or merely reads the lock's file.
    if (mark === birthmark(Number(pid))) return false;
    const file = join(this.#folder, owner);
    if (existsSync(file)) return isUnlocked(file);
    return Boolean(mark) || !pidExists(Number(pid));
  }
}

/** What tells a living process from any other that has had its pid. Only Linux says. */
function birthmark(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, startTime] = [fields[0], fields[19]];
    if (state === 'Z' || state === 'X') return undefined;
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'latin1');
    return createHash('sha256').update(`${boot} ${startTime}`).digest('hex').slice(0, 12);
  } catch {
    return undefined;
  }
}

function isUnlocked(file: string): boolean {
  let probe: Database | undefined;
  try {
    probe = new (sqliteDriver())(file, { readonly: true, timeout: 0 });
    probe.pragma('schema_version');
    return true;
  } catch {
    return false;
  } finally {
    probe?.close();
  }
}

function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}
