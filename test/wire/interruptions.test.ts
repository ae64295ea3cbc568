import { createHook } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
import { Agent, tool } from '@reins/core';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clientAt, endpoint, FORMATS, LOOKUP, wires } from './endpoint.mjs';

const RUNS = process.env.REINS_FULL_TESTS ? 200 : 25;

async function bytesOf(reply) {
  const chunks = [];
  await reply({ writeHead() {}, write: (chunk) => chunks.push(chunk), end() {} });
  return Buffer.concat(chunks);
}

/** What an endpoint, or the user, does once part of a reply is out. */
const MISHAPS = {
  none: (response, rest) => response.end(rest),
  end: (response) => response.end(),
  drop: (response) => response.destroy(),
  error: (response) => response.end('\n\ndata: {"type":"error","error":{"type":"overloaded_error"}}\n\n'),
  cancel: (_response, _rest, cancel) => cancel(),
  'cancel in the wait': (response, _rest, cancel) => response.end(() => setImmediate(cancel)),
};

/** The timers that the packages' own code has set, and that have neither fired nor been cleared. */
function watchTimers() {
  const live = new Set();
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  const hook = createHook({
    init(id, type) {
      const stack = type === 'Timeout' ? new Error().stack : '';
      if (/packages.[\w-]+.src/.test(stack) && !/node:(net|_http)/.test(stack)) live.add(id);
    },
    destroy: (id) => live.delete(id),
  }).enable();
  onTestFinished(() => {
    hook.disable();
    Error.stackTraceLimit = stackTraceLimit;
  });
  return live;
}

describe.for(FORMATS)('%s', (format) => {
  test.for([
    ['the built-in client', {}],
    ['a custom fetch', { fetch }],
  ])('over %s, no interruption poisons the session or leaves anything behind', async ([, options]) => {
    const stage = await endpoint(format);
    const client = clientAt(stage.origin, format, { maxAttempts: 2, ...options });
    const bodies = await Promise.all(
      [wires[format].reasonedCall('c1'), wires[format].text('Some 🌍 text')].map(bytesOf),
    );
    const timers = watchTimers();
    const openResponses = new Set();
    stage.server.on('request', (_, response) => {
      openResponses.add(response);
      response.on('close', () => openResponses.delete(response));
    });
    const signals = new Set();
    const llmClient = {
      ...client,
      generate(request) {
        signals.add(request.signal);
        return client.generate(request);
      },
    };

    const step = fc.record({
      kind: fc.nat(1),
      percent: fc.nat(100),
      mishap: fc.constantFrom(...Object.keys(MISHAPS)),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
      const controller = new AbortController();
      stage.replies = steps.map(({ kind, percent, mishap }) => (response) => {
        const body = bodies[kind];
        const cut = Math.floor((body.length * percent) / 100);
        response
          .writeHead(200)
          .write(body.subarray(0, cut), () => MISHAPS[mishap](response, body.subarray(cut), () => controller.abort()));
      });
      const execute = vi.fn(() => 'found');
      await using agent = new Agent({ llmClient, tools: [tool({ ...LOOKUP, execute })] });

      const first = await agent.run('Go.', { signal: controller.signal });
      if (first.status === 'completed') expect(['Some 🌍 text', 'done']).toContain(first.output);
      else expect(first.reason).toMatch(/^(user_cancelled|provider_\w+)$/);
      for (const [args] of execute.mock.calls) expect(args).toEqual({ input: 'a' });

      stage.replies = [];
      expect(await agent.run('Once more.')).toMatchObject({ status: 'completed', output: 'done' });
      expect([controller.signal, ...signals].flatMap((signal) => getEventListeners(signal, 'abort'))).toEqual([]);
      await vi.waitFor(() => expect([timers.size, openResponses.size]).toEqual([0, 0]), {
        interval: 2,
        timeout: 10_000,
      });
    });
    await fc.assert(property, { seed: 2026, numRuns: RUNS });
  });
});
