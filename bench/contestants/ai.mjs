// Vercel AI SDK: ToolLoopAgent, with the history kept by the caller.
import { createOpenAI } from '@ai-sdk/openai';
import { isStepCount, ToolLoopAgent, tool } from 'ai';
import { z } from 'zod';
import { API_KEY, INSTRUCTIONS, MAX_STEPS, once } from '../lib/shared.mjs';

const toTool = ({ name, description, parameters, execute }) => [
  name,
  tool({ description, inputSchema: z.fromJSONSchema(parameters), execute }),
];

const getAgent = once(
  ({ baseUrl, model, tools }) =>
    new ToolLoopAgent({
      model: createOpenAI({ baseURL: baseUrl, apiKey: API_KEY }).chat(model),
      instructions: INSTRUCTIONS,
      tools: Object.fromEntries(tools.map(toTool)),
      stopWhen: isStepCount(MAX_STEPS),
      telemetry: { isEnabled: false },
    }),
);

export function createSession(config) {
  const agent = getAgent(config);
  const messages = [];
  return {
    async run(prompt, onText) {
      messages.push({ role: 'user', content: prompt });
      const result = await agent.stream({ messages });
      for await (const text of result.textStream) onText(text);
      messages.push(...(await result.responseMessages));
      return result.text;
    },
  };
}
