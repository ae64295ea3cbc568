import type { Writable } from 'node:stream';
import { serveAcp } from '@reins/acp';
import { buildFromEnvironment } from '@reins/factory';
import { EXIT, onEndingSignal, resolveFolder } from '@reins/terminal';
import { type Launch, localContext, openSessionStore, prepare } from './compose.ts';
import { warn } from './streams.ts';

/** Every conversation is kept, since an editor expects to load its threads again. */
export async function serveEditor(
  launch: Launch,
  { version, output }: { version: string; output: Writable },
): Promise<number> {
  const stores = new Map<string, ReturnType<typeof openSessionStore>>();
  const stopper = new AbortController();
  const stopListening = onEndingSignal((code) => stopper.abort(code));
  try {
    await serveAcp({
      input: process.stdin,
      output,
      context: localContext(),
      signal: stopper.signal,
      agentInfo: { name: 'reins', title: 'Reins', version },
      async openAgent({ cwd, sessionId, mcpServers, transport }) {
        const root = await resolveFolder(cwd);
        const { options } = await prepare(launch, { root, warn });
        if (!stores.has(root)) stores.set(root, openSessionStore(root));
        const sessionStore = await stores.get(root);
        return buildFromEnvironment({ ...options, sessionStore, sessionId, transport, extraMcpServers: mcpServers });
      },
    });
    return stopper.signal.reason ?? EXIT.answered;
  } finally {
    stopListening();
    await Promise.allSettled([...stores.values()].map(async (store) => (await store).close()));
  }
}
