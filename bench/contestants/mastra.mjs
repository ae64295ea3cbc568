// Mastra: a bare Agent on an OpenAI-compatible URL, with the history kept by the caller (no memory store).
import { z } from 'zod';
import { API_KEY, INSTRUCTIONS, MAX_STEPS, once } from '../lib/shared.mjs';

process.env.MASTRA_TELEMETRY_DISABLED = '1';
process.env.MASTRA_OFFLINE = '1';
const { Agent } = await import('@mastra/core/agent');
const { createTool } = await import('@mastra/core/tools');

const toTool = ({ name, description, parameters, execute }) => [
  name,
  createTool({ id: name, description, inputSchema: z.fromJSONSchema(parameters), execute }),
];

const getAgent = once(
  ({ baseUrl, model, tools }) =>
    new Agent({
      id: 'bench',
      name: 'bench',
      instructions: INSTRUCTIONS,
      model: { id: `bench/${model}`, url: baseUrl, apiKey: API_KEY },
      tools: Object.fromEntries(tools.map(toTool)),
    }),
);

export function createSession(config) {
  const agent = getAgent(config);
  const messages = [];
  return {
    async run(prompt, onText) {
      messages.push({ role: 'user', content: prompt });
      const result = await agent.stream(messages, { maxSteps: MAX_STEPS });
      for await (const text of result.textStream) onText(text);
      messages.push(...(await result.response).messages);
      return result.text;
    },
  };
}
