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
  // One statement sees one state of the file, so a check needs no transaction.
  const selectTerms = database
    .prepare<LimitQuery & { counter: string }, string>(
      `SELECT total FROM totals WHERE counter = :counter
       UNION ALL SELECT '-' || amount FROM reservations WHERE counter = :counter AND expires_at <= :now
       UNION ALL SELECT '-' || amount FROM reservations
         WHERE holder = :holder AND counter = :counter AND +expires_at > :now`,
    )
    .pluck();

  function add(counter: string, amount: bigint): void {
    const total = BigInt(selectTotal.get(counter) ?? 0) + amount;
    if (total === 0n) deleteTotal.run(counter);
    else saveTotal.run(counter, String(total));
  }

  /** Most often there is nothing to remove, and a SELECT finds that out faster than DELETE … RETURNING does. */
  function removeWhere<Value>(condition: string): (value: Value) => void {
    const select = database.prepare<[Value], Removed>(`SELECT counter, amount FROM reservations WHERE ${condition}`);
    const remove = database.prepare<[Value]>(`DELETE FROM reservations WHERE ${condition}`);
    return (value) => {
      const removed = select.all(value);
      for (const { counter, amount } of removed) add(counter, -BigInt(amount));
      if (removed.length > 0) remove.run(value);
    };
  }
  const removeExpired = removeWhere<number>('expires_at <= ?');
  const removeHeld = removeWhere<string>('holder = ?');

  function usedByOthers(counter: string, { holder, now }: LimitQuery): bigint {
    return selectTerms.all({ counter, holder, now }).reduce((sum, term) => sum + BigInt(term), 0n);
  }

  function reserve(claims: readonly LimitClaim[], query: LimitQuery): LimitReservation {
    removeExpired(query.now);
    const used = claims.map(({ counter }) => usedByOthers(counter, query));
    if (!claims.every((claim, index) => fits(claim, used[index]))) return { reserved: false, used };
    removeHeld(query.holder);
    for (const { counter, amount, expiresAt } of claims) {
      insert.run(query.holder, counter, String(amount), expiresAt);
      add(counter, amount);
    }
    return { reserved: true, used };
  }

  const access = new SqliteAccess(database, path, FORMAT.kind);
  return {
    used: (counters, query) => access.read(() => counters.map((counter) => usedByOthers(counter, query))),
    // A reservation that a power cut loses would let the same money be spent again.
    reserve: (claims, query) => access.write(() => reserve(claims, query), { durable: true }),
    release: (holder) => access.write(() => removeHeld(holder)),
    close: () => access.close(),
  };
}
