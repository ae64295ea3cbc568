import { serveAcp } from '@reins/acp';
import { EXIT, onEndingSignal, resolveFolder } from '@reins/terminal';
import { buildAgent, localContext, prepare, type Task } from './compose.ts';
import { listKept, openSessionStore } from './kept.ts';
import { warn } from './streams.ts';

/** Every conversation is kept, since an editor expects to load its threads again. */
export async function serveEditor(task: Task, version: string): Promise<number> {
  const stores = new Map<string, ReturnType<typeof openSessionStore>>();
  const stopper = new AbortController();
  const stopListening = onEndingSignal((code) => stopper.abort(code));
  try {
    await serveAcp({
      input: process.stdin,
      output: task.stdout,
      context: localContext(),
      signal: stopper.signal,
      agentInfo: { name: 'reins', title: 'Reins', version },
      async openAgent({ cwd, sessionId, mcpServers, transport }) {
        const root = await resolveFolder(cwd);
        const setup = await prepare(task, { root, warn });
        if (!stores.has(root)) stores.set(root, openSessionStore(root));
        const sessionStore = await stores.get(root);
        return buildAgent(task, setup, { sessionStore, sessionId, transport, extraMcpServers: mcpServers });
      },
      // Conversations are kept by folder, and nothing lists the folders.
      async listSessions({ cwd }) {
        const folders = cwd ? [cwd] : [...new Set([task.root, ...stores.keys()])];
        const lists = folders.map(async (folder) => (await listKept(folder)).map((kept) => ({ ...kept, cwd: folder })));
        return (await Promise.all(lists)).flat();
      },
    });
    return stopper.signal.reason ?? EXIT.answered;
  } finally {
    stopListening();
    await Promise.allSettled([...stores.values()].map(async (store) => (await store).close()));
  }
}
