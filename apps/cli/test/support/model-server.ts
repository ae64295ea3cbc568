import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const call = (name, args = {}) => ({ call: { name, arguments: JSON.stringify(args) } });

/** Sends its text, and then keeps the stream open until the client leaves or `until` settles. */
export const held = (text, until = new Promise(() => {})) => ({ text, until });

/** A Chat Completions endpoint on loopback. A step is text, `call(…)`, `held(…)`, `{ status }` or a function of the request. */
export async function modelServer(script, { models = [] } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ object: 'list', data: models.map((id) => ({ id, object: 'model' })) }));
      return;
    }
    const body = await json(request);
    const step = script[requests.push({ ...body, authorization: request.headers.authorization }) - 1];
    const reply = (typeof step === 'function' ? step(body) : step) ?? { status: 400 };
    const { text, call, until, status = 200 } = typeof reply === 'string' ? { text: reply } : reply;
    if (status !== 200) {
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end('{"error":{"message":"Refused by the test."}}');
      return;
    }
    const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const delta = call
      ? { tool_calls: [{ index: 0, id: `call_${requests.length}`, function: call }] }
      : { content: text };
    send({ choices: [{ index: 0, delta }] });
    await until;
    const usage = { prompt_tokens: 1000, completion_tokens: 50 };
    send({ choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const env = {
    OPENAI_API_KEY: 'key-of-the-test',
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
    OPENAI_MODEL: 'test-model',
  };
  return { env, requests };
}
