// What the Reins contestants share. They use the built packages, through their public API, with every check on.
import { Agent, tool } from '@reins/core';
import { createPermissionEngine } from '@reins/permissions';
import { API_KEY, INSTRUCTIONS, MAX_STEPS, once } from './shared.mjs';

const context = { user: 'bench' };

/** `connect` makes the client, and `more` gives further options that all agents share. */
export function sharedOptions(connect, more = () => ({})) {
  return once(({ baseUrl, model, tools }) => ({
    llmClient: connect({ apiKey: API_KEY, baseUrl, model }),
    tools: tools.map((spec) => tool(spec)),
    permissionEngine: createPermissionEngine({ root: import.meta.dirname, mode: 'workspace-write', rules: [] }),
    authorize: (call) => call.context.user === 'bench',
    limits: { maxIterations: MAX_STEPS },
    ...more(),
  }));
}

export function sessionOf(agent) {
  return {
    async run(prompt, onText) {
      const result = await agent.run(prompt, { onText, context });
      if (result.status !== 'completed') throw new Error(result.error ?? result.reason);
      return result.output;
    },
  };
}

export function reinsContestant(connect, more) {
  const options = sharedOptions(connect, more);
  return (config) => sessionOf(new Agent({ instructions: INSTRUCTIONS, ...options(config) }));
}
