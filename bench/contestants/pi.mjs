// pi-agent-core: one stateful Agent per session, on a custom Chat Completions provider.
import { Agent } from '@earendil-works/pi-agent-core';
import { createModels, createProvider } from '@earendil-works/pi-ai';
import { openAICompletionsApi } from '@earendil-works/pi-ai/api/openai-completions.lazy';
import { API_KEY, INSTRUCTIONS, once } from '../lib/shared.mjs';

const toTool = (spec) => ({
  ...spec,
  label: spec.name,
  execute: async (_id, args) => ({ content: [{ type: 'text', text: await spec.execute(args) }], details: {} }),
});

const setUp = once(({ baseUrl, model: id, tools }) => {
  const model = {
    id,
    name: id,
    baseUrl,
    api: 'openai-completions',
    provider: 'bench',
    reasoning: false,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 1_000_000,
    maxTokens: 100_000,
  };
  const auth = { apiKey: { name: 'bench', resolve: async () => ({ auth: { apiKey: API_KEY } }) } };
  const models = createModels();
  models.setProvider(createProvider({ id: 'bench', baseUrl, auth, models: [model], api: openAICompletionsApi() }));
  return { model, tools: tools.map(toTool), streamFn: models.streamSimple.bind(models) };
});

export function createSession(config) {
  const { model, tools, streamFn } = setUp(config);
  const agent = new Agent({ initialState: { systemPrompt: INSTRUCTIONS, model, tools }, streamFn });
  return {
    async run(prompt, onText) {
      const unsubscribe = agent.subscribe(({ type, assistantMessageEvent: event }) => {
        if (type === 'message_update' && event.type === 'text_delta') onText(event.delta);
      });
      await agent.prompt(prompt).finally(unsubscribe);
      if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
      return agent.state.messages
        .at(-1)
        .content.map((part) => part.text)
        .join('');
    },
  };
}
