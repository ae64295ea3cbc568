import { Agent, tool } from '@reins/core';
import { describe, expect, test } from 'vitest';
import cases from './cases.mjs';
import { endpoint, FORMATS, LOOKUP } from './endpoint.mjs';

function toolsThatRecord(ran) {
  const lookup = ({ input }) => {
    ran.push(`lookup ${input}`);
    return input === 'cut' ? 'ok 🌍'.slice(0, -1) : 'found';
  };
  const ping = () => {
    ran.push('ping');
    return 'pong';
  };
  const nothing = { type: 'object', properties: {}, additionalProperties: false };
  return [
    tool({ ...LOOKUP, execute: lookup }),
    tool({ name: 'ping', description: 'Checks the service.', parameters: nothing, execute: ping }),
  ];
}

describe.for(FORMATS)('%s', (format) => {
  test.for(Object.entries(cases[format]))('%s', async ([, { replies, calls = [], text = 'done', sent = [] }]) => {
    const ran = [];
    const { client, raw } = await endpoint(format, replies);
    await using agent = new Agent({ llmClient: client, tools: toolsThatRecord(ran) });

    expect(await agent.run('Go.')).toMatchObject({ status: 'completed', output: text });
    expect(ran.toSorted()).toEqual(calls);
    for (const part of sent) expect(raw[1]).toContain(part);
    expect(await agent.run('Once more.')).toMatchObject({ status: 'completed', output: 'done' });
  });
});
