import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { policy } from './policy.ts';
import { refund, refunding } from './shop.ts';

const llmClient = scriptedClient([refunding(4000), refunding(40), 'I refunded $40.']);
const agent = new Agent({ llmClient, tools: [refund], extensions: [policy] });

const result = await agent.run('Refund order 7.', { context: { user: 'ana' } });
console.log(result.denials[0]?.reason);
console.log(result.output);
