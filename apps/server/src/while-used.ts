export interface Shared<Resource> {
  use(): { resource: Resource; release(): Promise<void> };
}

/** Shares something between a tenant's agents, and closes it with the last, so that idle tenants hold no file open. */
export function whileUsed<Resource extends { close?(): unknown }>(open: () => Resource): Shared<Resource> {
  let current: Resource | undefined;
  let users = 0;
  return {
    use() {
      current ??= open();
      const resource = current;
      let isReleased = false;
      users++;
      async function release() {
        if (isReleased) return;
        isReleased = true;
        if (--users > 0) return;
        current = undefined;
        await resource.close?.();
      }
      return { resource, release };
    },
  };
}

export async function borrow<Resource, Result>(
  shared: Shared<Resource>,
  work: (resource: Resource) => Promise<Result> | Result,
): Promise<Result> {
  const { resource, release } = shared.use();
  try {
    return await work(resource);
  } finally {
    await release();
  }
}
