import { Agent, tool } from '@reins/core';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import {
  ANTHROPIC,
  CHAT,
  clientAt,
  endpoint,
  FORMATS,
  failureOf,
  generate,
  LOOKUP,
  RESPONSES,
  refusal,
} from './endpoint.mjs';
import { anthropic } from './frames.mjs';
import { strictEndpoint } from './strict-endpoint.mjs';

const formatIn = (body) => body.response_format?.json_schema ?? body.text?.format ?? body.output_config?.format;
const object = (properties, more) => ({ type: 'object', properties, required: Object.keys(properties), ...more });
const COUNT = object({ n: { type: 'integer', minimum: 1 } });
const NAME = object({ name: { type: 'string' } });

async function sentFor(format, outputSchema, options, request) {
  const { client, requests } = await endpoint(format, [], options);
  await generate(client, { outputSchema, ...request });
  return requests[0];
}

describe.for(FORMATS)('%s', (format) => {
  test("a run's schema goes to the endpoint, for that run alone", async () => {
    const stage = await strictEndpoint([
      { calls: [{ name: 'lookup', arguments: { input: 'a' } }] },
      '{"rows":[{"n":2}]}',
    ]);
    const llmClient = clientAt(stage.origin, format, { model: format === ANTHROPIC ? 'claude-sonnet-5-6' : 'gpt-4.1' });
    await using agent = new Agent({ llmClient, tools: [tool({ ...LOOKUP, execute: () => 'found' })] });

    const output = z.object({ rows: z.array(z.object({ n: z.number().min(1) })) });
    expect(await agent.run('Count.', { output })).toMatchObject({ output: { rows: [{ n: 2 }] } });
    await agent.run('Thanks.');
    expect(stage.refusals).toEqual([]);
    expect(stage.requests.map(({ body }) => formatIn(body)?.schema.required)).toEqual([['rows'], ['rows'], undefined]);
  });

  test.for([
    ['that names the field', "Unknown parameter: 'response_format'.", false],
    ['that names the schema', "Invalid schema for response_format: In context=('properties', 'temperature')", true],
    ['that names nothing', 'Bad request.', true],
  ])('a refusal %s leaves it to the prompt', async ([, message, triesOthers]) => {
    const { client, requests } = await endpoint(format, [refusal(message)], { temperature: 0.5 });
    for (const outputSchema of [COUNT, structuredClone(COUNT), NAME]) await generate(client, { outputSchema });
    expect(requests.map((body) => Boolean(formatIn(body)))).toEqual([true, false, false, triesOthers]);
    expect(requests.at(-1).temperature).toBe(requests[0].temperature);
  });

  test('a refusal that has another cause does not turn schemas off', async () => {
    const { client, requests } = await endpoint(format, [refusal('No.'), refusal('No.')]);
    await failureOf(generate(client, { outputSchema: COUNT }));
    await generate(client, { outputSchema: COUNT });
    expect(requests.map((body) => Boolean(formatIn(body)))).toEqual([true, false, true]);
  });

  test("structuredOutput: 'prompt' sends none", async () => {
    expect(formatIn(await sentFor(format, COUNT, { structuredOutput: 'prompt' }))).toBeUndefined();
  });
});

test.for([CHAT, RESPONSES])(
  '%s: an open model that has tools gets no schema, unless that is asked for',
  async (format) => {
    const sent = async (options) => Boolean(formatIn(await sentFor(format, COUNT, options, { tools: [LOOKUP] })));
    expect(await sent({ model: 'qwen3' })).toBe(false);
    expect(await sent({ model: 'gpt-oss-20b' })).toBe(false);
    expect(await sent({ model: 'qwen3', structuredOutput: 'native' })).toBe(true);
  },
);

test.for([
  ['required properties', COUNT, true, true],
  ['an optional property', { ...COUNT, required: [] }, false, true],
  ['a map', object({ counts: { type: 'object', additionalProperties: { type: 'number' } } }), false, false],
  ['a value of any type', object({ value: {} }), false, false],
  ['a list at its root', { type: 'array', items: COUNT }, undefined, true],
])('a schema with %s', async ([, schema, strictOnOpenai, goesToAnthropic]) => {
  expect(formatIn(await sentFor(CHAT, schema))?.strict).toBe(strictOnOpenai);
  expect(Boolean(formatIn(await sentFor(ANTHROPIC, schema)))).toBe(goesToAnthropic);
});

test('Anthropic gets no constraint that it cannot enforce, whatever the properties are called', async () => {
  const schema = object({ minimum: { oneOf: [{ type: 'string', format: 'date', maxLength: 10 }, COUNT] } });
  const closed = (properties) => object(properties, { additionalProperties: false });
  expect(formatIn(await sentFor(ANTHROPIC, schema)).schema).toEqual(
    closed({ minimum: { anyOf: [{ type: 'string', format: 'date' }, closed({ n: { type: 'integer' } })] } }),
  );
});

test("the user's own settings beside the schema are kept, and the user's own format wins", async () => {
  const effort = await sentFor(ANTHROPIC, COUNT, { extraBody: { output_config: { effort: 'low' } } });
  expect(effort.output_config).toMatchObject({ effort: 'low', format: { type: 'json_schema' } });
  const verbosity = await sentFor(RESPONSES, COUNT, { extraBody: { text: { verbosity: 'low' } } });
  expect(verbosity.text).toMatchObject({ verbosity: 'low', format: { type: 'json_schema' } });
  const extraBody = { response_format: { type: 'json_object' } };
  expect(await sentFor(CHAT, COUNT, { extraBody })).toMatchObject(extraBody);
});

test('a reply that Anthropic could not hold to the schema is asked for again without it', async () => {
  const failed = anthropic.message([anthropic.use(0, 'c', 'lookup', '{}')], 'schema_enforcement_failed');
  const { client, requests } = await endpoint(ANTHROPIC, [failed]);
  expect(await generate(client, { outputSchema: COUNT })).toMatchObject({
    content: [{ text: 'done' }],
    finish: 'stop',
  });
  expect(requests.map((body) => Boolean(formatIn(body)))).toEqual([true, false]);
});
