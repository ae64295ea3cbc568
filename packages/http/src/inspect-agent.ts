import { type Agent, errorMessage } from '@reins/core';
import { ApiError } from './api-error.ts';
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

/** Passes what a person wrote through the filters of a session's agent, such as `scrub`. */
export function filterText(host: Host, session: { key: string; tenant: string }, text: string): Promise<string> {
  return inspectAgent(host, session, (agent) =>
    agent.filterText(text).catch((error) => {
      throw new ApiError('invalid_request', errorMessage(error));
    }),
  );
}
