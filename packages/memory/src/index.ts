export type { MemoryQuery, MemoryRecord, MemoryScope, MemoryStore, MemoryType } from './store.ts';
