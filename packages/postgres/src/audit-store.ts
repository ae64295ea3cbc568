import type { AuditEntry, AuditStore } from '@reins/http';
import type { Database } from './database.ts';

interface Row extends Omit<AuditEntry, 'undoOf' | 'facts' | 'details' | 'deleted' | 'lastUndo'> {
  undoOf: string | null;
  facts: string;
  details: string | null;
  deletedBy: string | null;
  deletedAt: number;
  lastUndo: AuditEntry['lastUndo'] | null;
}

const COLUMNS = `position, id, tenant, session, session_owner AS "sessionOwner", seq, at, tool, user_name AS "user",
  outcome, undo_of AS "undoOf", facts_json AS facts, details_json AS details,
  deleted_by AS "deletedBy", deleted_at AS "deletedAt",
  (SELECT json_build_object('id', id, 'at', at, 'user', user_name, 'outcome', outcome) FROM reins.audit AS undo
   WHERE undo.tenant = audit.tenant AND undo.undo_of = audit.id ORDER BY position DESC LIMIT 1) AS "lastUndo"`;

// The length of a large value is known without reading it, so entries past the page's size cost little.
const LIST = `
  SELECT ${COLUMNS} FROM (
    SELECT *, sum(octet_length(details_json)) OVER (
      ORDER BY at DESC, position DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS bytes_before
    FROM reins.audit
    WHERE tenant = $1 AND at >= $2 AND (at, position) < ($3, $4)
      AND ($5::text IS NULL OR tool = $5) AND ($6::text IS NULL OR user_name = $6)
      AND ($7::text IS NULL OR outcome = $7) AND ($8::text IS NULL OR session_owner = $8)
    ORDER BY at DESC, position DESC LIMIT $9
  ) AS audit
  WHERE coalesce(bytes_before, 0) < $10 ORDER BY at DESC, position DESC`;

const PUT = `
  INSERT INTO reins.audit AS old
    (id, tenant, session, session_owner, seq, at, tool, user_name, outcome, undo_of, facts_json, details_json)
  SELECT * FROM json_to_recordset($1) AS entry(
    id text, tenant text, session text, "sessionOwner" text, seq bigint, at bigint, tool text, "user" text,
    outcome text, "undoOf" text, facts text, details text
  )
  ON CONFLICT (tenant, id) DO UPDATE SET seq = excluded.seq, at = excluded.at, tool = excluded.tool,
    user_name = excluded.user_name, outcome = excluded.outcome, undo_of = excluded.undo_of,
    facts_json = excluded.facts_json,
    details_json = CASE WHEN old.details_json IS NOT NULL THEN excluded.details_json END
  WHERE old.seq <= excluded.seq`;

const MARK_DELETED = `
  UPDATE reins.audit
  SET deleted_by = $2, deleted_at = $3, outcome = CASE outcome WHEN 'waiting' THEN 'skipped' ELSE outcome END
  WHERE session = $1 AND deleted_by IS NULL RETURNING reins.durably()`;

const ERASE = 'UPDATE reins.audit SET details_json = NULL WHERE tenant = $1 AND id = ANY($2) RETURNING reins.durably()';

function toEntry({ undoOf, facts, details, deletedBy, deletedAt, lastUndo, ...row }: Row): AuditEntry {
  return {
    ...row,
    undoOf: undoOf ?? undefined,
    facts: JSON.parse(facts),
    details: details === null ? undefined : JSON.parse(details),
    deleted: deletedBy === null ? undefined : { by: deletedBy, at: deletedAt },
    lastUndo: lastUndo ?? undefined,
  };
}

export function auditStore({ query }: Database): AuditStore {
  return {
    async put(entries) {
      const rows = entries.map((entry) => ({
        ...entry,
        facts: JSON.stringify(entry.facts),
        details: JSON.stringify(entry.details),
      }));
      await query(PUT, [JSON.stringify(rows)]);
    },
    async get(tenant, id) {
      const [row] = await query<Row>(`SELECT ${COLUMNS} FROM reins.audit WHERE tenant = $1 AND id = $2`, [tenant, id]);
      return row && toEntry(row);
    },
    async list(tenant, { from = 0, to = Number.MAX_SAFE_INTEGER, after, limit, maxBytes, ...filters }) {
      // One upper bound lets the index begin at the page, however far into the trail that is.
      const { at, position } = after && after.at < to ? after : { at: to, position: 0 };
      const { tool, user, outcome, sessionOwner } = filters;
      const values = [tenant, from, at, position, tool, user, outcome, sessionOwner, limit, maxBytes];
      return (await query<Row>(LIST, values)).map(toEntry);
    },
    async markDeleted(session, { by, at }) {
      await query(MARK_DELETED, [session, by, at]);
    },
    async eraseDetails(tenant, ids) {
      await query(ERASE, [tenant, ids]);
    },
  };
}
