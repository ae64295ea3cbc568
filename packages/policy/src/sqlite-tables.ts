import { openSqlite, SqliteAccess, type SqliteFormat } from '@reins/node-kit';
import type Sqlite from 'better-sqlite3';
import { fits, type LimitClaim, type LimitQuery, type LimitReservation, type LimitStore } from './limit-store.ts';

// Amounts are text, because they pass 64 bits. `totals` holds the sum of each counter's reservations, so that a check
// reads one row however many reservations there are.
const FORMAT: SqliteFormat = {
  kind: 'limit store',
  applicationId: 'RnLm',
  migrations: [
    `CREATE TABLE totals (counter TEXT PRIMARY KEY, total TEXT NOT NULL) STRICT, WITHOUT ROWID;
     CREATE TABLE reservations (
       holder TEXT NOT NULL,
       counter TEXT NOT NULL,
       amount TEXT NOT NULL,
       expires_at REAL NOT NULL,
       PRIMARY KEY (holder, counter)
     ) STRICT, WITHOUT ROWID;
     CREATE INDEX reservations_by_expiry ON reservations (expires_at);
     CREATE INDEX reservations_by_counter ON reservations (counter, expires_at);`,
  ],
};

type Removed = { counter: string; amount: string };

export function openTables(driver: typeof Sqlite, path: string): LimitStore & { close(): void } {
  const database = openSqlite(driver, path, FORMAT);
  const selectTotal = database.prepare<[string], string>('SELECT total FROM totals WHERE counter = ?').pluck();
  const saveTotal = database.prepare('INSERT OR REPLACE INTO totals VALUES (?, ?)');
  const deleteTotal = database.prepare('DELETE FROM totals WHERE counter = ?');
  const insert = database.prepare('INSERT INTO reservations VALUES (?, ?, ?, ?)');
  const deleteWhere = <Value>(condition: string) =>
    database.prepare<[Value], Removed>(`DELETE FROM reservations WHERE ${condition} RETURNING counter, amount`);
  const deleteExpired = deleteWhere<number>('expires_at <= ?');
  const deleteHeld = deleteWhere<string>('holder = ?');
  const selectUncounted = database
    .prepare<LimitQuery & { counter: string }, string>(
      `SELECT amount FROM reservations WHERE counter = :counter AND expires_at <= :now
       UNION ALL
       SELECT amount FROM reservations WHERE holder = :holder AND counter = :counter AND +expires_at > :now`,
    )
    .pluck();

  const totalOf = (counter: string) => BigInt(selectTotal.get(counter) ?? 0);

  function add(counter: string, amount: bigint): void {
    const total = totalOf(counter) + amount;
    if (total === 0n) deleteTotal.run(counter);
    else saveTotal.run(counter, String(total));
  }

  function subtract(removed: Removed[]): void {
    for (const { counter, amount } of removed) add(counter, -BigInt(amount));
  }

  function usedByOthers(counter: string, { holder, now }: LimitQuery): bigint {
    const uncounted = selectUncounted.all({ counter, holder, now });
    return uncounted.reduce((total, amount) => total - BigInt(amount), totalOf(counter));
  }

  function reserve(claims: readonly LimitClaim[], query: LimitQuery): LimitReservation {
    subtract(deleteExpired.all(query.now));
    const used = claims.map(({ counter }) => usedByOthers(counter, query));
    if (!claims.every((claim, index) => fits(claim, used[index]))) return { reserved: false, used };
    subtract(deleteHeld.all(query.holder));
    for (const { counter, amount, expiresAt } of claims) {
      insert.run(query.holder, counter, String(amount), expiresAt);
      add(counter, amount);
    }
    return { reserved: true, used };
  }

  const used = database.transaction((counters: readonly string[], query: LimitQuery) =>
    counters.map((counter) => usedByOthers(counter, query)),
  );
  const access = new SqliteAccess(database, path, FORMAT.kind);
  return {
    used: (counters, query) => access.read(() => used(counters, query)),
    // A reservation that a power cut loses would let the same money be spent again.
    reserve: (claims, query) => access.write(() => reserve(claims, query), { durable: true }),
    release: (holder) => access.write(() => subtract(deleteHeld.all(holder))),
    close: () => access.close(),
  };
}
