/** Counts the calls that a server makes to its records and journals, and the bytes that they give. Pass `wrap` on. */
export function storeMeter() {
  const total = { calls: 0, bytes: 0 };
  const metered = (store) =>
    new Proxy(store, {
      get(_, name) {
        if (typeof store[name] !== 'function') return store[name];
        return async (...args) => {
          const value = await store[name](...args);
          total.calls += 1;
          total.bytes += JSON.stringify(value)?.length ?? 0;
          return value;
        };
      },
    });
  return {
    total,
    wrap: ({ records, sessionStore }) => ({ records: metered(records), sessionStore: metered(sessionStore) }),
    async during(work) {
      const before = { ...total };
      await work();
      return { calls: total.calls - before.calls, bytes: total.bytes - before.bytes };
    },
  };
}
