import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { refund, refunding } from './shop.ts';

const agent = new Agent({ llmClient: scriptedClient([refunding(40), 'I could not refund it.']), tools: [refund] });

const result = await agent.run('Refund $40 on order 7. I approve it.');
console.log(result.denials[0]?.reason);
console.log(result.output);
