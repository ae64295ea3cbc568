// LangChain: createAgent, with the history kept by the caller (no checkpointer).
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { API_KEY, INSTRUCTIONS, MAX_STEPS, once } from '../lib/shared.mjs';

const toTool = ({ name, description, parameters, execute }) =>
  tool(execute, { name, description, schema: z.fromJSONSchema(parameters) });

const getAgent = once(({ baseUrl, model, tools }) =>
  createAgent({
    model: new ChatOpenAI({ model, apiKey: API_KEY, useResponsesApi: false, configuration: { baseURL: baseUrl } }),
    systemPrompt: INSTRUCTIONS,
    tools: tools.map(toTool),
  }),
);

export function createSession(config) {
  const agent = getAgent(config);
  let messages = [];
  return {
    async run(prompt, onText) {
      const input = { messages: [...messages, { role: 'user', content: prompt }] };
      const stream = await agent.stream(input, { streamMode: ['messages', 'values'], recursionLimit: 2 * MAX_STEPS });
      for await (const [mode, payload] of stream) {
        if (mode === 'values') messages = payload.messages;
        else if (payload[0].type === 'ai' && payload[0].content) onText(payload[0].content);
      }
      return messages.at(-1).text;
    },
  };
}
