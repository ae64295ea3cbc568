import { join } from 'node:path';
import type { Backend } from '@reins/http';
import type { MemoryStore } from '@reins/memory';
import type { Arguments } from './arguments.ts';
import { logger } from './logger.ts';

export interface Storage extends Backend {
  openMemory(tenant: { name: string; home: string }): MemoryStore & { close?(): void };
  close(): Promise<void>;
}

export async function openStorage({ data, databaseUrl }: Arguments): Promise<Storage> {
  if (databaseUrl) {
    const { openPostgres } = await import('@reins/postgres');
    const postgres = await openPostgres({ url: databaseUrl, logger });
    return { ...postgres, openMemory: ({ name }) => postgres.memoryStore(name) };
  }
  const [{ sqliteBackend }, { sqliteSessionStore }, { sqliteMemoryStore }] = await Promise.all([
    import('@reins/http/sqlite'),
    import('@reins/sessions'),
    import('@reins/memory'),
  ]);
  const backend = sqliteBackend(join(data, 'server.db'));
  const sessionStore = sqliteSessionStore(join(data, 'sessions.db'));
  return {
    ...backend,
    sessionStore,
    openMemory: ({ home }) => sqliteMemoryStore(join(home, 'memory.db')),
    async close() {
      sessionStore.close();
      backend.close();
    },
  };
}
