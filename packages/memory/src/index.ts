export type { MemoryInput } from './draft.ts';
export { memoryExtension } from './extension.ts';
export { inMemoryMemoryStore } from './in-memory-store.ts';
export { createMemoryManager, type MemoryManager, type MemoryManagerOptions } from './manager.ts';
export { type SqliteMemoryStore, sqliteMemoryStore } from './sqlite-store.ts';
export type { MemoryQuery, MemoryRecord, MemoryScope, MemoryStore, MemoryType } from './store.ts';
