import type { Agent } from '@reins/core';
import type { Host } from './host.ts';

/** Opens a session's agent to ask it something. It takes no lease and runs no turn, so a worker may hold the session. */
export async function inspectAgent<Result>(
  host: Host,
  { key, tenant }: { key: string; tenant: string },
  ask: (agent: Agent) => Promise<Result>,
): Promise<Result> {
  const wiring = { sessionId: key, sessionStore: host.backend.sessionStore, transport: {}, extensions: [] };
  const agent = await host.openAgent(wiring, { tenant });
  try {
    return await ask(agent);
  } finally {
    await agent.close();
  }
}
