import type { Awaitable } from '@reins/core';
import { type ContractCase, ensureEqual } from '@reins/core/testing';
import type { WebhookStore } from '../ports/webhook-store.ts';
import { casesOf } from './cases.ts';

const TIME = 1.8e12;

const delivery = (id: string, after = 0) => ({ id, body: `{"id":"${id} 李"}`, createdAt: TIME + after });

const claimAt = (store: WebhookStore, after: number, limit = 100) =>
  store.claim({ now: TIME + after, until: TIME + after + 1000, limit });

/** The checks that a `WebhookStore` must pass. `open` gives an empty store for each case. */
export function webhookStoreContract(open: () => Awaitable<WebhookStore>): ContractCase[] {
  return casesOf(open, {
    async 'gives a delivery once, and again when its claim has run out'(store) {
      await store.add([delivery('a')]);
      ensureEqual(await claimAt(store, 0), [{ ...delivery('a'), attempts: 1 }], 'the first claim');
      await store.add([delivery('a')]);
      ensureEqual(await claimAt(store, 999), [], 'a claim while another holds');
      ensureEqual(await claimAt(store, 1000), [{ ...delivery('a'), attempts: 2 }], 'a claim after a crash');
    },
    async 'gives first what has been due longest'(store) {
      await store.add([delivery('a', 2), delivery('b', 1), delivery('c', 9)]);
      const ids = async (limit: number) => (await claimAt(store, 5, limit)).map(({ id }) => id);
      ensureEqual([await ids(1), await ids(5)], [['b'], ['a']], 'two claims');
    },
    async 'shares deliveries between claims that race'(store) {
      await store.add(Array.from({ length: 20 }, (_, index) => delivery(`id${index}`)));
      const claimed = (await Promise.all([1, 2, 3, 4].map(() => claimAt(store, 0, 5)))).flat();
      ensureEqual([claimed.length, new Set(claimed.map(({ id }) => id)).size], [20, 20], 'all claims together');
    },
    async 'reschedules and removes'(store) {
      await store.add([delivery('a'), delivery('b')]);
      await store.reschedule('a', TIME + 5000);
      await store.remove('b');
      await store.reschedule('b', TIME);
      ensureEqual(await claimAt(store, 4999), [], 'a claim before the retry');
      ensureEqual(await claimAt(store, 5000), [{ ...delivery('a'), attempts: 1 }], 'a claim at the retry');
    },
  });
}
