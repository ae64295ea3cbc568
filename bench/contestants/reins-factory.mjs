// Reins through createAgent, with its defaults. The built-in tools are off, since the model calls every tool it is offered.
import { createAgent } from '@reins/factory';
import { openaiChat } from '@reins/provider-openai';
import { sessionOf, sharedOptions } from '../lib/reins.mjs';
import { scratchFolder } from '../lib/scratch.mjs';
import { INSTRUCTIONS } from '../lib/shared.mjs';

const options = sharedOptions(openaiChat, () => ({ workingDirectory: scratchFolder(), home: scratchFolder() }));

export async function createSession(config) {
  const { tools, ...shared } = options(config);
  return sessionOf(
    await createAgent({ ...shared, extraTools: tools, enabledTools: [], projectInstructions: INSTRUCTIONS }),
  );
}
