// All that a cluster talks to: a model and a payment service. Either can keep its callers waiting.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

function replyTo(messages) {
  const ref = JSON.stringify(messages.filter(({ role }) => role === 'user'))
    .match(/(?<=Please pay )[\w-]+/g)
    .at(-1);
  const wasCalled = messages.some(({ tool_calls }) => JSON.stringify(tool_calls ?? '').includes(ref));
  const call = { index: 0, id: ref, type: 'function', function: { name: 'pay', arguments: JSON.stringify({ ref }) } };
  return { ref, delta: wasCalled ? { content: `Dealt with ${ref}.` } : { tool_calls: [call] } };
}

export async function startWorld() {
  const payments = [];
  let gate;

  async function pass(stage, ref, node) {
    if (gate?.stageOf(ref) !== stage) return;
    gate.waiting.push({ stage, ref, node });
    await gate.promise;
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const [, node, stage] = pathname.split('/');
    if (stage === 'chat') {
      const body = await json(request).catch(() => {});
      if (!body) return;
      const { ref, delta } = replyTo(body.messages);
      await pass('model', ref, node);
      const chunk = {
        choices: [{ index: 0, delta, finish_reason: 'stop' }],
        usage: { prompt_tokens: 9, completion_tokens: 1 },
      };
      response.writeHead(200, { 'Content-Type': 'text/event-stream', Connection: 'close' });
      return response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    }
    const ref = searchParams.get('ref');
    if (stage === 'pay') payments.push(ref);
    await pass(stage, ref, node);
    response.setHeader('Connection', 'close').end(JSON.stringify({ applied: payments.includes(ref) }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  return {
    payments,
    /** Each node has an address of its own here, so that the world knows who calls. */
    urlFor: (node) => `http://127.0.0.1:${server.address().port}/${node}`,
    /** Holds each payment at one stage: `model`, `prepare` (the write has begun) or `pay` (the money has moved). */
    hold(stageOf) {
      gate = { stageOf, waiting: [], ...Promise.withResolvers() };
      return { waiting: gate.waiting, release: gate.resolve };
    },
  };
}
