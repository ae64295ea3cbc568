import type { JsonObject } from '@reins/core';

/** One write, as it is handed to the audit store. */
export interface NewAuditEntry {
  /** The call's id, which is unique within the tenant. */
  id: string;
  /** The tenant that the write belongs to. */
  tenant: string;
  /** The `key` of the session that made the write. */
  session: string;
  /** The user who created that session. It is kept here because the entry outlasts the session. */
  sessionOwner: string;
  /** The journal entry that this version comes from. A later version of the write has a larger one. */
  seq: number;
  /** The time of the write, in epoch milliseconds. */
  at: number;
  /** The tool's name. */
  tool: string;
  /** The user who asked for the write, or empty text when that is not known. */
  user: string;
  /** What came of the write, such as `ok`, `denied` or `waiting`. */
  outcome: string;
  /** The id of the write that this one undoes. */
  undoOf?: string;
  /** The part of the record that is never erased, such as its rules and who answered. */
  facts: JsonObject;
  /** The part that may hold personal data: arguments, reasons and notes. It is absent once it has been erased. */
  details?: JsonObject;
}

/** One write, as the audit store gives it back. */
export interface AuditEntry extends NewAuditEntry {
  /** A number that rises with each new entry. It orders entries that have the same `at`. */
  position: number;
  /** Who deleted the write's session, and when. */
  deleted?: { by: string; at: number };
  /** The newest entry whose `undoOf` names this one. */
  lastUndo?: Pick<NewAuditEntry, 'id' | 'at' | 'user' | 'outcome'>;
}

/** Which of a tenant's entries to list. Every filter that is given must match exactly. */
export interface AuditQuery extends Partial<Pick<NewAuditEntry, 'tool' | 'user' | 'outcome' | 'sessionOwner'>> {
  /** The earliest `at` to include. */
  from?: number;
  /** The first `at` to leave out. */
  to?: number;
  /** The last entry of the page before. */
  after?: Pick<AuditEntry, 'at' | 'position'>;
  /** The most entries to give. */
  limit: number;
  /** The size of a page. The page ends with the entry whose `details`, as JSON, bring it to this many bytes. */
  maxBytes: number;
}

/**
 * The store of the audit trail, which keeps one entry for each write that was attempted. Entries are never deleted.
 * Each method is atomic, also between processes. A `JsonObject` comes back whole, whatever its strings hold.
 */
export interface AuditStore {
  /**
   * Adds entries, or replaces those that have the same tenant and id and a `seq` that is no larger. A replaced entry
   * keeps its `position`, and details that were erased stay erased. No id occurs twice in one call.
   */
  put(entries: readonly NewAuditEntry[]): Promise<void>;
  /** Finds one entry. */
  get(tenant: string, id: string): Promise<AuditEntry | undefined>;
  /** Lists entries, newest first: by `at`, then by `position`. */
  list(tenant: string, query: AuditQuery): Promise<AuditEntry[]>;
  /**
   * Notes on a session's entries that it was deleted, and turns the outcome `waiting` into `skipped`. Entries that
   * already have such a note stay as they are, since they belong to an earlier session with the same key.
   */
  markDeleted(session: string, deleted: { by: string; at: number }): Promise<void>;
  /** Erases the `details` of these entries for good. */
  eraseDetails(tenant: string, ids: readonly string[]): Promise<void>;
}
