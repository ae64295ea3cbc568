export const MEMORY_SCOPES = ['user', 'project'] as const;
export const MEMORY_TYPES = [
  'preference',
  'profile',
  'project_fact',
  'workflow',
  'decision',
  'constraint',
  'note',
] as const;

/** Whose memory a record is in. `user` follows the person into every project. */
export type MemoryScope = (typeof MEMORY_SCOPES)[number];
/** The kind of a record. Facts and notes are mostly recalled when they match, and the other kinds are always shown. */
export type MemoryType = (typeof MEMORY_TYPES)[number];

/** One saved memory. */
export interface MemoryRecord {
  /** An id that stays the same when the record is replaced. */
  id: string;
  /** Whose memory it is in. */
  scope: MemoryScope;
  /** The kind of record. */
  type: MemoryType;
  /** Its key in snake case, which is unique in its scope. */
  keyNormalized: string;
  /** Its title, of one line. */
  title: string;
  /** The text that was saved. */
  content: string;
  /** Words to find it by. A store must give them back exactly. */
  tags: string[];
  /** The search terms of the key, the title and the tags. */
  keywords: string[];
  /** The time of the first save, in epoch milliseconds. */
  createdAt: number;
  /** The time of the last save, in epoch milliseconds. */
  updatedAt: number;
  /** The untrusted tools whose text it may hold. A store never sees this: the manager keeps it among the `tags`. */
  untrusted?: string[];
}

/** Which records to list. */
export interface MemoryQuery {
  /** The only scope to list. Default: both. */
  scope?: MemoryScope;
  /** The only kinds to list. Default: all. */
  types?: readonly MemoryType[];
  /** The most records to list. Default: all. */
  limit?: number;
}

/**
 * Where records are kept. A term is a lower-case run of letters, marks and digits in any script. Terms arrive
 * segmented and stemmed, so a store compares them exactly and needs to know no language.
 */
export interface MemoryStore {
  /** Replaces the record with the same scope and key, but keeps its `id` and `createdAt`. Returns what is stored. */
  upsert(record: MemoryRecord, contentTerms: readonly string[]): Promise<MemoryRecord>;
  /** Gives one record, if it exists. */
  get(scope: MemoryScope, key: string): Promise<MemoryRecord | undefined>;
  /** Lists records by `updatedAt`, newest first. */
  list(query?: MemoryQuery): Promise<MemoryRecord[]>;
  /** Finds records with any of the terms, best first. More terms beat fewer, and keywords beat content. */
  search(terms: readonly string[], limit: number): Promise<MemoryRecord[]>;
  /** Erases the records, and says how many there were. */
  delete(scope: MemoryScope, keys: readonly string[]): Promise<number>;
}
