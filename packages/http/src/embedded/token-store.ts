import type { TokenRecord, TokenStore } from '../ports/token-store.ts';
import type { Connection } from './database.ts';

type TokenRow = Omit<TokenRecord, 'canApprove'> & { canApprove: number };

const TOKEN = 'SELECT id, hash, tenant, user, can_approve AS canApprove, created_at AS createdAt FROM tokens';

const toToken = (row: TokenRow): TokenRecord => ({ ...row, canApprove: row.canApprove === 1 });

export function sqliteTokenStore(database: Connection): TokenStore {
  const insert = database.prepare('INSERT INTO tokens VALUES (@id, @hash, @tenant, @user, @canApprove, @createdAt)');
  const byHash = database.prepare<[string], TokenRow>(`${TOKEN} WHERE hash = ?`);
  const all = database.prepare<[], TokenRow>(`${TOKEN} ORDER BY created_at, rowid`);
  const remove = database.prepare('DELETE FROM tokens WHERE id = ?');
  return {
    async add(token) {
      insert.run({ ...token, canApprove: Number(token.canApprove) });
    },
    async find(hash) {
      const row = byHash.get(hash);
      return row && toToken(row);
    },
    list: async () => all.all().map(toToken),
    revoke: async (id) => remove.run(id).changes > 0,
  };
}
