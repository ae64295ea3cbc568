// Builds an agent from the JSON options in the first argument, runs a turn, and prints the packages that were loaded.
import { registerHooks } from 'node:module';

const loaded = new Set();
registerHooks({
  resolve(specifier, context, next) {
    loaded.add(/^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier);
    return next(specifier, context);
  },
});

const { createAgent } = await import('@reins/factory');
const agent = await createAgent(JSON.parse(process.argv[2]));
const { status } = await agent.run('Hi');
await agent.close();
console.log(JSON.stringify({ status, loaded: [...loaded] }));
