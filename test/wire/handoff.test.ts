import { Agent, tool } from '@reins/core';
import { expect, test } from 'vitest';
import { ANTHROPIC, CHAT, endpoint, FORMATS, LOOKUP, RESPONSES, wires } from './endpoint.mjs';

const AWKWARD_IDS = { [CHAT]: 'functions.lookup:0', [ANTHROPIC]: 'toolu_1', [RESPONSES]: `call_1|${'x'.repeat(50)}` };
const pairs = FORMATS.flatMap((from) => FORMATS.filter((to) => to !== from).map((to) => [from, to]));
const secretsIn = (raw) => [...new Set(raw.match(/secret-of-\w+/g))];

test.for(pairs)('a conversation begun on %s continues on %s, and comes back', async ([from, to]) => {
  const [first, second] = await Promise.all(
    [from, to].map((format) => endpoint(format, [wires[format].reasonedCall(AWKWARD_IDS[format])])),
  );
  await using agent = new Agent({ llmClient: first.client, tools: [tool({ ...LOOKUP, execute: () => 'found' })] });

  expect(await agent.run('Begin.')).toMatchObject({ status: 'completed', toolCalls: 1 });
  agent.setLlmClient(second.client);
  expect(await agent.run('Continue.')).toMatchObject({ status: 'completed', toolCalls: 1 });
  expect(second.raw[0]).toMatch(/Begin\..*lookup.*found.*done.*Continue\./);
  expect(secretsIn(second.raw[0])).toEqual([]);
  expect(secretsIn(second.raw[1])).toHaveLength(1);

  agent.setLlmClient(first.client);
  expect(await agent.run('Finish.')).toMatchObject({ status: 'completed' });
  expect(first.raw[2].match(/found/g)).toHaveLength(2);
  expect(secretsIn(first.raw[2])).not.toContain(secretsIn(second.raw[1])[0]);
});
