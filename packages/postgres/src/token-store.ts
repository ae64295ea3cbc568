import type { TokenRecord, TokenStore } from '@reins/http';
import type { Database } from './database.ts';

const SELECT = `
  SELECT id, hash, tenant, user_name AS "user", can_approve AS "canApprove", created_at AS "createdAt"
  FROM reins.tokens`;

export function tokenStore({ query }: Database): TokenStore {
  return {
    async add({ id, hash, tenant, user, canApprove, createdAt }) {
      const values = [id, hash, tenant, user, canApprove, createdAt];
      await query('INSERT INTO reins.tokens VALUES ($1, $2, $3, $4, $5, $6)', values);
    },
    find: async (hash) => (await query<TokenRecord>(`${SELECT} WHERE hash = $1`, [hash]))[0],
    list: () => query<TokenRecord>(`${SELECT} ORDER BY created_at, id`),
    revoke: async (id) => (await query('DELETE FROM reins.tokens WHERE id = $1 RETURNING id', [id])).length > 0,
  };
}
