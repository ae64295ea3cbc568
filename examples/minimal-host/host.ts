import { Agent, tool } from '@reins/core';
import { type ClientOptions, openaiChat } from '@reins/provider-openai';
import { z } from 'zod';

const STOCK: Record<string, number> = { bolts: 120, nuts: 0 };

const stock = tool({
  name: 'stock',
  description: 'Says how many of an item are in stock.',
  parameters: z.object({ item: z.string() }),
  execute: ({ item }) => ({ item, count: STOCK[item] ?? 0 }),
});

export async function answer(question: string, endpoint: ClientOptions, onText: (delta: string) => void) {
  const agent = new Agent({
    llmClient: openaiChat(endpoint),
    instructions: 'You answer questions about stock.',
    tools: [stock],
  });
  try {
    return await agent.run(question, { onText });
  } finally {
    await agent.close();
  }
}
