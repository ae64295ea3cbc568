// Strands: one stateful Agent per session. Its default 40-message window is off, so it sends what the others send.
import { Agent, NullConversationManager, tool } from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { z } from 'zod';
import { API_KEY, INSTRUCTIONS, once } from '../lib/shared.mjs';

const toTool = ({ name, description, parameters, execute }) =>
  tool({ name, description, inputSchema: z.fromJSONSchema(parameters), callback: execute });

const setUp = once(({ baseUrl, model, tools }) => ({
  model: new OpenAIModel({ api: 'chat', modelId: model, apiKey: API_KEY, clientConfig: { baseURL: baseUrl } }),
  tools: tools.map(toTool),
}));

export function createSession(config) {
  const agent = new Agent({
    ...setUp(config),
    systemPrompt: INSTRUCTIONS,
    conversationManager: new NullConversationManager(),
    printer: false,
  });
  return {
    async run(prompt, onText) {
      for await (const { type, event } of agent.stream(prompt)) {
        if (type === 'modelStreamUpdateEvent' && event.delta?.type === 'textDelta') onText(event.delta.text);
      }
      return agent.messages
        .at(-1)
        .content.map((block) => block.text)
        .join('');
    },
  };
}
