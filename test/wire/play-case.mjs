import { Agent, tool } from '@reins/core';
import { expect, onTestFinished } from 'vitest';
import { LOOKUP } from './endpoint.mjs';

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

/** Runs a turn on an endpoint that plays one of the cases, and checks what came of it. */
export async function playCase({ client, raw }, { calls = [], text = 'done', sent = [] }) {
  const ran = [];
  const agent = new Agent({ llmClient: client, tools: toolsThatRecord(ran) });
  onTestFinished(() => agent.close());

  expect(await agent.run('Go.')).toMatchObject({ status: 'completed', output: text });
  expect(ran.toSorted()).toEqual(calls);
  for (const part of sent) expect(raw[1]).toContain(part);
  expect(await agent.run('Once more.')).toMatchObject({ status: 'completed', output: 'done' });
}
