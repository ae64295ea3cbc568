import { openaiChat } from '@reins/provider-openai';
import { openDesk } from './desk.ts';

const [baseUrl, model] = process.argv.slice(2);
if (!baseUrl || !model) throw new Error('Give an address and a model: node 7-real-model.ts URL MODEL');
const agent = openDesk(openaiChat({ baseUrl, model, apiKey: process.env.MODEL_API_KEY ?? '' }), crypto.randomUUID());

const result = await agent.run('Where is order 7?', { context: { user: 'ana' } });
console.log(result.error ?? result.output);
