/** Says whether `work` settled in time. It rejects only when the signal aborts, and leaves no timer or listener. */
export async function waitFor(
  work: Promise<unknown>,
  { timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const giveUp = () => resolve(false);
  const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
  if (signal?.aborted) giveUp();
  signal?.addEventListener('abort', giveUp);
  void Promise.allSettled([work]).then(() => resolve(true));
  const hasSettled = await promise;
  clearTimeout(timer);
  signal?.removeEventListener('abort', giveUp);
  signal?.throwIfAborted();
  return hasSettled;
}
