// Copied to a folder that holds only the OpenAPI and AI SDK packages, then type-checked and run there.
import { fromAiSdkModel, fromAiSdkTools } from '@reins/ai-sdk';
import { Agent } from '@reins/core';
import { openapiTools } from '@reins/openapi';
import { jsonSchema, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';

const document = `
openapi: 3.0.3
info: { title: Shop, version: '1' }
paths:
  /ping:
    get: { operationId: ping, responses: { '200': { description: Fine } } }
`;
const fetch = async () => Response.json({ pong: true });
const add = tool({
  description: 'Adds one.',
  inputSchema: jsonSchema<{ a: number }>({ type: 'object', properties: { a: { type: 'number' } } }),
  execute: ({ a }) => a + 1,
});

const agent = new Agent({
  llmClient: fromAiSdkModel(new MockLanguageModelV4()),
  tools: [
    ...(await openapiTools(document, { baseUrl: 'http://shop.invalid', fetch })),
    ...fromAiSdkTools({ add }, { reads: ['add'] }),
  ],
});
const results = [await agent.callTool('ping'), await agent.callTool('add', { a: 41 })];
console.log(JSON.stringify(results.map(({ output }) => output)));
