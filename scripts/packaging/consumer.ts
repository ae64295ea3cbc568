// Copied to a folder that holds only core, provider-kit and one provider, then type-checked and run there.
import { Agent, tool } from '@reins/core';
import { openaiChat } from '@reins/provider-openai';

const add = tool<{ a: number; b: number }>({
  name: 'add',
  description: 'Adds two numbers.',
  parameters: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
  execute: ({ a, b }) => a + b,
});

const llmClient = openaiChat({ apiKey: 'none', baseUrl: String(process.env.OPENAI_BASE_URL), model: 'mock' });
const agent = new Agent({ llmClient, tools: [add] });
const result = await agent.run('Add 40 and 2.');
await agent.close();

// @ts-expect-error If the declarations did not resolve, everything would be `any`, and this would pass.
result.noSuchField;
console.log(JSON.stringify(result));
