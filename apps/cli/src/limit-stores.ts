import { join } from 'node:path';
import type { LimitStore } from '@reins/policy';

/** Each folder's limits count in a file of its own, across runs. A store that no rule uses makes no file. */
export function folderLimitStores() {
  const stores = new Map<string, LimitStore & { close(): unknown }>();
  return {
    async open(root: string): Promise<LimitStore> {
      const { sqliteLimitStore } = await import('@reins/policy/sqlite');
      const store = stores.get(root) ?? sqliteLimitStore(join(root, '.reins', 'limits.db'));
      stores.set(root, store);
      return store;
    },
    close: () => Promise.allSettled([...stores.values()].map(async (store) => store.close())),
  };
}

/** For a check, whose calls are not real and so must not use up a real limit. */
export async function scratchLimitStore(): Promise<LimitStore> {
  return (await import('@reins/policy')).inMemoryLimitStore();
}
