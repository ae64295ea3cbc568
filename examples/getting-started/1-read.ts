import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { getOrder } from './shop.ts';

const llmClient = scriptedClient([{ calls: [{ name: 'get_order', arguments: { id: '7' } }] }, 'Order 7 has arrived.']);
const agent = new Agent({ llmClient, tools: [getOrder] });

const result = await agent.run('Where is order 7?');
console.log(result.status, result.toolCalls, result.output);
