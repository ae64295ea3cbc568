import { openapiTools } from '@reins/openapi';
import { getHttpOperationsFromSpec } from '@stoplight/prism-http';
import { createServer } from '@stoplight/prism-http-server';
import { expect, onTestFinished, test } from 'vitest';
import { call, jsonBody, ref } from './support.ts';

// Prism reads the same document by itself, and answers 4xx to a request that does not fit it. It cannot read
// `spaceDelimited`, or a list or an object in a path, so those are held only to the specification's table.
async function prism(document) {
  const logger = { child: () => logger };
  for (const level of ['trace', 'debug', 'info', 'note', 'success', 'warn', 'error']) logger[level] = () => {};
  const server = createServer(await getHttpOperationsFromSpec(structuredClone(document)), {
    cors: false,
    components: { logger },
    config: {
      checkSecurity: true,
      validateRequest: true,
      validateResponse: false,
      errors: true,
      mock: { dynamic: false },
    },
  });
  onTestFinished(server.close);
  return server.listen(0, '127.0.0.1');
}

const info = { title: 'Shop', version: '1' };
const responses = { 204: { description: 'Done.' } };
const integers = { type: 'array', items: { type: 'integer' }, minItems: 2 };
const range = {
  type: 'object',
  properties: { from: { type: 'integer' }, to: { type: 'integer' } },
  required: ['from', 'to'],
};
const line = (self) => ({
  type: 'object',
  properties: {
    id: { type: 'string', readOnly: true },
    sku: { enum: ['a&b é'] },
    parts: { type: 'array', items: self },
  },
  required: ['sku'],
});
const [IDS, RANGE, LINE] = [[1, 2], { from: 1, to: 2 }, { sku: 'a&b é', parts: [{ sku: 'a&b é' }] }];

const param = (place, schema, style, explode) => ({
  parameters: [{ name: 'v', in: place, required: true, schema, style, explode }],
});
const form = {
  type: 'object',
  properties: { sku: { type: 'string', enum: [LINE.sku] }, n: { type: 'integer' } },
  required: ['sku', 'n'],
};
const V3 = [
  ...['simple', 'label', 'matrix'].map((style) => [param('path', { type: 'integer', minimum: 5 }, style), { v: 7 }]),
  ...['form', 'pipeDelimited'].map((style) => [param('query', integers, style, false), { v: IDS }]),
  [param('query', integers, 'form', true), { v: IDS }],
  [param('query', range, 'form', false), { v: RANGE }],
  [param('query', range, 'deepObject', true), { v: RANGE }],
  [param('query', { enum: [LINE.sku] }), { v: LINE.sku }],
  [{ requestBody: jsonBody(ref('Line')) }, { body: LINE }],
  ...['application/x-www-form-urlencoded', 'multipart/form-data'].map((type) => [
    {
      requestBody: {
        required: true,
        content: {
          [type]: { schema: { ...form, properties: { ...form.properties, sku: { type: 'string', minLength: 5 } } } },
        },
      },
    },
    { body: { sku: 'ab cd', n: 1 } },
  ]),
];
const V2 = [
  ...['csv', 'pipes', 'multi'].map((collectionFormat) => [
    { parameters: [{ name: 'v', in: 'query', required: true, ...integers, collectionFormat }] },
    { v: IDS },
  ]),
  [
    { parameters: [{ name: 'line', in: 'body', required: true, schema: { $ref: '#/definitions/Line' } }] },
    { body: LINE },
  ],
  [
    {
      consumes: ['application/x-www-form-urlencoded'],
      parameters: [{ name: 'n', in: 'formData', required: true, type: 'integer' }],
    },
    { body: { n: 1 } },
  ],
];

const key = { type: 'apiKey', in: 'header', name: 'X-Key' };
const components = { schemas: { Line: line(ref('Line')) }, securitySchemes: { key } };

test.each([
  ['OpenAPI 3.0', { openapi: '3.0.3', components }, V3],
  ['OpenAPI 3.1', { openapi: '3.1.0', components }, V3],
  [
    'Swagger 2.0',
    {
      swagger: '2.0',
      consumes: ['application/json'],
      definitions: { Line: line({ $ref: '#/definitions/Line' }) },
      securityDefinitions: { key },
    },
    V2,
  ],
])('Prism accepts the requests for %s', async (_, head, cases) => {
  const paths = cases.map(([operation], at) => [
    operation.parameters?.[0].in === 'path' ? `/op${at}/{v}` : `/op${at}`,
    { post: { operationId: `op${at}`, responses, ...operation } },
  ]);
  const document = { ...head, info, security: [{ key: [] }], paths: Object.fromEntries(paths) };
  const baseUrl = await prism(document);
  const tools = await openapiTools(document, { baseUrl, timeoutMs: 3000, headers: { 'x-key': 'k' } });
  for (const [at, [operation, args]] of cases.entries()) {
    expect.soft((await call(tools, `op${at}`, args)).text, JSON.stringify(operation)).toBe('{"status":204}');
    // Prism does check: it refuses the same call with wrong values, sent past the tool's schema.
    const wrong = tools[at].execute({ v: 'x', body: { n: 'x' } }, { signal: new AbortController().signal });
    await expect.soft(wrong, JSON.stringify(operation)).rejects.toThrow(/answered 4\d\d/);
  }
});
