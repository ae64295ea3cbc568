export { type Checkpoint, type CheckpointStore, createCheckpointStore } from './checkpoints.ts';
export { type SqliteSessionStore, sqliteSessionStore } from './sqlite-store.ts';
