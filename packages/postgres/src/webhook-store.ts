import type { WebhookStore } from '@reins/http';
import type { Database } from './database.ts';

const ADD = `
  INSERT INTO reins.webhooks (id, body, created_at, due_at)
  SELECT id, body, "createdAt", "createdAt"
  FROM json_to_recordset($1) AS delivery(id text, body text, "createdAt" bigint)
  ON CONFLICT DO NOTHING`;

const CLAIM = `
  WITH due AS MATERIALIZED (
    SELECT id FROM reins.webhooks WHERE due_at <= $1 ORDER BY due_at LIMIT $3 FOR UPDATE SKIP LOCKED
  )
  UPDATE reins.webhooks SET due_at = $2, attempts = attempts + 1 WHERE id IN (SELECT id FROM due)
  RETURNING id, body, created_at AS "createdAt", attempts`;

export function webhookStore({ query }: Database): WebhookStore {
  return {
    async add(deliveries) {
      await query(ADD, [JSON.stringify(deliveries)]);
    },
    claim: ({ now, until, limit }) => query(CLAIM, [now, until, limit]),
    async reschedule(id, dueAt) {
      await query('UPDATE reins.webhooks SET due_at = $2 WHERE id = $1', [id, dueAt]);
    },
    async remove(id) {
      await query('DELETE FROM reins.webhooks WHERE id = $1', [id]);
    },
  };
}
