// The strict endpoint is the judge in other tests, so these show that it can say no.
import { Agent, tool } from '@reins/core';
import { expect, test } from 'vitest';
import { ANTHROPIC, assistant, clientAt, FORMATS, generate, LOOKUP, user } from './endpoint.mjs';
import { strictEndpoint } from './strict-endpoint.mjs';

test.for(FORMATS)('%s: requests that only grow are accepted, and read from the cache', async (format) => {
  const stage = await strictEndpoint(Array(3).fill({ calls: [{ name: 'lookup', arguments: { input: 'a' } }] }));
  const llmClient = clientAt(stage.origin, format, format === ANTHROPIC ? { promptCache: 'anthropic' } : {});
  await using agent = new Agent({ llmClient, tools: [tool({ ...LOOKUP, execute: () => 'found' })] });

  expect(await agent.run('Go.')).toMatchObject({ output: 'done' });
  expect(stage.refusals).toEqual([]);
  expect(stage.requests.slice(1)).toMatchObject(Array(3).fill({ grew: true, cached: true }));
});

test('thinking is refused once the text before it has changed, and the client goes on without it', async () => {
  const stage = await strictEndpoint();
  const client = clientAt(stage.origin, ANTHROPIC);
  const { content } = await generate(client, { reminder: 'Mind.' });
  await generate(client, { messages: [user('Go.'), assistant(client.origin, ...content), user('More.')] });

  expect(stage.refusals).toEqual([expect.stringContaining('bound to a different conversation')]);
  expect(stage.requests[1]).toMatchObject({ grew: false, cached: false, thinking: 0 });
});
