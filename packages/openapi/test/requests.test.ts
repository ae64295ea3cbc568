import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { json, jsonBody, ref, reply, single } from './support.ts';

const inPath = (name, schema = { type: 'string' }) => ({ name, in: 'path', required: true, schema });
const inQuery = (name, schema = { type: 'string' }) => ({ name, in: 'query', schema });
const VALUES = ['blue', ['blue', 'black'], { R: 100, G: 200 }];

describe("the specification's styles", () => {
  test.each([
    ['simple', false, 'blue', 'blue,black', 'R,100,G,200'],
    ['simple', true, 'blue', 'blue,black', 'R=100,G=200'],
    ['label', false, '.blue', '.blue,black', '.R,100,G,200'],
    ['label', true, '.blue', '.blue.black', '.R=100.G=200'],
    ['matrix', false, ';color=blue', ';color=blue,black', ';color=R,100,G,200'],
    ['matrix', true, ';color=blue', ';color=blue;color=black', ';R=100;G=200'],
  ])('%s in a path, explode %s', async (style, explode, ...written) => {
    const { run, requests } = await single('GET /c/{color}', {
      parameters: [{ ...inPath('color', {}), style, explode }],
    });
    for (const color of VALUES) await run({ color });
    expect(requests.map(({ url }) => url)).toEqual(written.map((text) => `/c/${text}`));
  });

  test.each([
    [undefined, undefined, 'color=blue', 'color=blue&color=black', 'R=100&G=200'],
    ['form', false, 'color=blue', 'color=blue,black', 'color=R,100,G,200'],
    ['spaceDelimited', false, 'color=blue', 'color=blue%20black', 'color=R%20100%20G%20200'],
    ['pipeDelimited', false, 'color=blue', 'color=blue%7Cblack', 'color=R%7C100%7CG%7C200'],
    ['deepObject', true, 'color=blue', 'color%5B0%5D=blue&color%5B1%5D=black', 'color%5BR%5D=100&color%5BG%5D=200'],
  ])('%s in a query, explode %s', async (style, explode, ...written) => {
    const { run, requests } = await single('GET /c', { parameters: [{ ...inQuery('color', {}), style, explode }] });
    for (const color of VALUES) await run({ color });
    expect(requests.map(({ url }) => url)).toEqual(written.map((text) => `/c?${text}`));
  });

  test('JSON content, and values that are false, zero, empty or left out', async () => {
    const where = { name: 'where', in: 'query', content: { 'application/json': { schema: { type: 'object' } } } };
    const parameters = [where, ...['a', 'b', 'c', 'd', 'e'].map((name) => inQuery(name, {}))];
    const { run, requests } = await single('GET /c', { parameters });
    await run({ where: { n: 1 }, a: false, b: 0, c: '', d: [] });
    expect(requests[0].url).toBe('/c?where=%7B%22n%22%3A1%7D&a=false&b=0&c=');
  });
});

describe("a model's value stays a value", () => {
  const parameters = [inPath('id'), inQuery('q')];

  test.each(['..', '.', '', '../admin', 'a/../b', '..\\x', '%2e%2e', '..;'])(
    'the path value %j is refused',
    async (id) => {
      const { run, requests } = await single('DELETE /orders/{id}', { parameters });
      expect(await run({ id })).toMatchObject({ outcome: 'error', text: expect.stringContaining('Nothing was sent') });
      expect(requests).toEqual([]);
    },
  );

  test('an empty label cannot make a dot segment', async () => {
    const label = await single('GET /a/{id}/b', { parameters: [{ ...inPath('id'), style: 'label' }] });
    expect((await label.run({ id: '' })).outcome).toBe('error');
    expect(label.requests).toEqual([]);
  });

  test('any other text arrives as it was written, in its own place', async () => {
    const { tool, requests } = await single('GET /orders/{id}/lines', { parameters });
    const piece = fc.oneof(fc.constantFrom(...'/?#&=%+ \r\n\\@:;{}$世', '$&', '{q}'), fc.string({ minLength: 1 }));
    const value = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join('').replaceAll('.', '_'));
    const property = fc.asyncProperty(value, value, async (id, q) => {
      await tool.execute({ id, q }, { signal: new AbortController().signal });
      const url = new URL(requests.at(-1).url, 'http://shop.test');
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'orders', id, 'lines']);
      expect([...url.searchParams]).toEqual([['q', q]]);
    });
    await fc.assert(property, { seed: 18, numRuns: 60 });
  });

  test('a value cannot reach a neighbouring operation that was not included', async () => {
    const document = { paths: { '/orders/export': { get: {} }, '/orders/purge': { post: {} } } };
    const { run, requests } = await single('GET /orders/{id}', { parameters }, { document });
    expect((await run({ id: 'Export' })).text).toContain('/orders/export, which is another operation');
    await run({ id: 'purge' });
    expect(requests.map(({ url }) => url)).toEqual(['/orders/purge']);
  });

  test.each(['limit', 'limit[0]', 'tenant', '_method'])('an exploded object cannot set %s', async (key) => {
    const parameters = [inQuery('filter', { type: 'object' }), inQuery('limit', { type: 'integer', maximum: 10 })];
    const { run, requests } = await single('POST /search', { parameters }, { query: () => ({ tenant: 'acme' }) });
    expect((await run({ filter: { [key]: 'x' } })).text).toContain('names another field');
    expect(requests).toEqual([]);
  });

  test('headers, cookies and keys are no arguments', async () => {
    const parameters = [
      { name: 'X-Tenant', in: 'header', required: true, schema: { type: 'string' } },
      { name: 'X-Version', in: 'header', required: true, schema: { type: 'string', enum: ['2'] } },
      { name: 'sid', in: 'cookie', schema: { type: 'string' } },
      inQuery('k'),
    ];
    const document = { components: { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'k' } } } };
    const headers = (context, { method }) => ({ 'x-tenant': context.tenant, cookie: `sid=${method}`, no: undefined });
    const { tool, run, requests } = await single('GET /a', { parameters }, { document, headers, query: { k: 'a&b' } });
    expect(tool.parameters.properties).toEqual({});
    expect((await run({ 'X-Tenant': 'other' })).outcome).not.toBe('ok');
    await run({}, { tenant: 'acme' });
    expect(requests).toMatchObject([
      { url: '/a?k=a%26b', headers: { 'x-tenant': 'acme', 'x-version': '2', cookie: 'sid=GET' } },
    ]);
    expect(requests[0].headers).not.toHaveProperty('no');
  });
});

test('arguments whose names collide, or that a provider would refuse, get others', async () => {
  const parameters = ['id', 'body', '$top', 'top', 'page[size]'].map((name) => inQuery(name));
  const { tool, run, requests } = await single('POST /a/{id}', { parameters, requestBody: jsonBody({}) });
  const args = { id: '1', id_query: '2', body_query: '3', top_query: '4', top: '5', page_size: '6', body: [7] };
  expect(Object.keys(tool.parameters.properties)).toEqual(Object.keys(args));
  await run(args);
  expect(requests).toMatchObject([{ url: '/a/1?id=2&body=3&%24top=4&top=5&page%5Bsize%5D=6', body: '[7]' }]);
});

describe('bodies', () => {
  const bodyIn = (types, media = { schema: { type: 'object' } }) => ({
    requestBody: { content: Object.fromEntries(types.map((type) => [type, media])) },
  });

  test.each([
    [['application/xml', 'application/merge-patch+json'], 'application/merge-patch+json'],
    [['application/json-patch+json', 'application/json'], 'application/json'],
    [['*/*'], 'application/json'],
  ])('of %j, %s is sent', async (types, sent) => {
    const { run, requests } = await single('PATCH /a', bodyIn(types));
    await run({ body: { a: null } });
    await run({});
    expect(requests.map(({ headers, body }) => [headers['content-type'], body])).toEqual([
      [sent, '{"a":null}'],
      [undefined, ''],
    ]);
  });

  test('a form follows its encoding', async () => {
    const media = { schema: { type: 'object' }, encoding: { meta: { style: 'deepObject', explode: true } } };
    const { run, requests } = await single('POST /a', bodyIn(['application/x-www-form-urlencoded'], media));
    await run({ body: { note: 'a&b=c', tags: [1, 2], meta: { a: [{ b: 1 }] }, address: { city: 'Leeds' } } });
    expect([...new URLSearchParams(requests[0].body)]).toEqual([
      ['note', 'a&b=c'],
      ['tags', '1'],
      ['tags', '2'],
      ['meta[a][0][b]', '1'],
      ['address', '{"city":"Leeds"}'],
    ]);
  });

  test('a multipart form goes without its optional file', async () => {
    const schema = {
      type: 'object',
      properties: { title: { type: 'string' }, photo: { type: 'string', format: 'binary' } },
    };
    const { tool, run, requests } = await single('POST /a', bodyIn(['multipart/form-data'], { schema }));
    expect(Object.keys(tool.parameters.properties.body.properties)).toEqual(['title']);
    await run({ body: { title: 'Café' } });
    expect([...(await new Response(requests[0].body, requests[0]).formData())]).toEqual([['title', 'Café']]);
  });

  test('a 64-bit id goes from a response into the next request with every digit', async () => {
    const id = '9007199254740993123';
    const schemas = { Id: { type: 'integer', format: 'int64' } };
    const properties = {
      ids: { type: 'array', items: ref('Id') },
      label: { type: 'string' },
      count: { ...schemas.Id, maximum: 9 },
    };
    const { run, requests } = await single(
      'POST /a/{id}',
      { parameters: [inPath('id', ref('Id'))], requestBody: jsonBody({ type: 'object', properties }) },
      {
        document: { components: { schemas } },
        answers: [reply(200, { 'content-type': 'application/json' }, `{ "id": ${id} }`), json({})],
      },
    );
    expect((await run({ id, body: { ids: [7, id], label: id } })).text).toBe(`{"id":"${id}"}`);
    for (const body of [{ count: id }, { ids: ['7'] }, { ids: [`${id},"admin":true`] }]) await run({ id: 1, body });
    expect(requests).toMatchObject([{ url: `/a/${id}`, body: `{"ids":[7,${id}],"label":"${id}"}` }]);
  });
});
