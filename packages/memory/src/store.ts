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

export type MemoryScope = (typeof MEMORY_SCOPES)[number];
export type MemoryType = (typeof MEMORY_TYPES)[number];

export interface MemoryRecord {
  id: string;
  scope: MemoryScope;
  type: MemoryType;
  /** In snake case, and unique in its scope. */
  keyNormalized: string;
  title: string;
  content: string;
  tags: string[];
  /** The search terms of the key, the title and the tags. */
  keywords: string[];
  /** Epoch milliseconds. */
  createdAt: number;
  updatedAt: number;
}

export interface MemoryQuery {
  scope?: MemoryScope;
  types?: readonly MemoryType[];
  limit?: number;
}

/**
 * Where records are kept. A term is a lower-case run of letters, marks and digits in any script. Terms arrive
 * segmented and stemmed, so a store compares them exactly and needs to know no language.
 */
export interface MemoryStore {
  /** Replaces the record with the same scope and key, but keeps its `id` and `createdAt`. Returns what is stored. */
  upsert(record: MemoryRecord, contentTerms: readonly string[]): Promise<MemoryRecord>;
  get(scope: MemoryScope, key: string): Promise<MemoryRecord | undefined>;
  /** By `updatedAt`, newest first. */
  list(query?: MemoryQuery): Promise<MemoryRecord[]>;
  /** Records that hold any of the terms, best first: more of the terms beat fewer, and keywords beat content. */
  search(terms: readonly string[], limit: number): Promise<MemoryRecord[]>;
  /** Erases the records, and says how many there were. */
  delete(scope: MemoryScope, keys: readonly string[]): Promise<number>;
}
