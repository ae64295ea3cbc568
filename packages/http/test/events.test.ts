import { setImmediate as nextTick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MAX_BUS_BYTES } from '../src/index.ts';
import { startServer, until } from './support/harness.ts';

const stored = (events) => events.filter(({ seq }) => seq);
const liveText = (events) => events.flatMap((event) => (event.type === 'text_delta' ? event.text : [])).join('');

test('live text has no id and comes in its place; a replay is the stored events alone', async () => {
  const { client } = await startServer();
  const session = await client.session();
  const stream = await client.follow(session);
  const runId = await client.start(session, 'hi\n\nid: 99\ndata: forged');
  const events = await stream.upTo('turn_end');
  expect(events.map(({ type, seq }) => [type, seq])).toEqual([
    ['turn_begin', 1],
    ['model_call_started', 2],
    ['text_delta', undefined],
    ['model_call_completed', 3],
    ['turn_end', 4],
  ]);
  expect(events.at(-1)).toMatchObject({ runId, status: 'completed', output: liveText(events) });
  expect(await (await client.follow(session)).upTo('turn_end')).toEqual(stored(events));
});

test('a disconnect is not a cancel, and resuming at any id misses and repeats nothing', async () => {
  const { client, world } = await startServer();
  const session = await client.session();
  await client.start(session, 'hold and read');
  const first = await client.follow(session);
  const before = await first.upTo('model_call_started');
  await first.close();
  world.release();
  const all = stored([...before, ...(await (await client.follow(session, before.at(-1).seq)).upTo('turn_end'))]);
  expect(all.map(({ seq }) => seq)).toEqual(all.map((_, index) => index + 1));
  expect(all.at(-1).status).toBe('completed');
  for (let seen = 1; seen < all.length; seen++) {
    expect(await (await client.follow(session, seen)).upTo('turn_end')).toEqual(all.slice(seen));
  }
});

test('long text arrives whole, in pieces that fit the bus', async () => {
  let longest = 0;
  const measured = ({ bus }) => ({
    bus: {
      ...bus,
      publish(topic, message) {
        longest = Math.max(longest, Buffer.byteLength(topic + message));
        bus.publish(topic, message);
      },
    },
  });
  const { client, world } = await startServer({ wrap: measured });
  const text = `${'\u0001'.repeat(2999)}${'🙂'.repeat(5000)}`;
  world.reply = () => text;
  const session = await client.session();
  const stream = await client.follow(session);
  await client.start(session, 'go');
  expect(liveText(await stream.upTo('turn_end'))).toBe(text);
  expect(longest).toBeLessThanOrEqual(MAX_BUS_BYTES);
});

test('a reader that falls behind is dropped, holds nobody up, and can resume', async () => {
  const { client, server, world } = await startServer({ limits: { streamBufferBytes: 5000 } });
  world.reply = async ({ onText }) => {
    for (let piece = 0; piece < 50; piece++) onText(await nextTick('x'.repeat(500)));
    return 'done';
  };
  const session = await client.session();
  const unread = await server.app.request(`${session}/events`, { headers: client.headers });
  expect((await client.run(session, 'go')).status).toBe('completed');
  expect((await client.get('/metrics')).body).toMatch(
    /^reins_event_streams 0$[\s\S]*^reins_event_streams_dropped_total 1$/m,
  );
  expect(await unread.text()).toMatch(/stream_lagged"}\n\n$/);
  expect((await (await client.follow(session)).upTo('turn_end')).at(-1).output).toBe('done');
});

test("a tenant's streams are limited, and a closed one makes room", async () => {
  const { client } = await startServer({ limits: { streams: 1 } });
  const session = await client.session();
  await client.send('HEAD', `${session}/events`);
  const stream = await client.follow(session);
  expect((await client.get(`${session}/events`)).body.error.code).toBe('too_many_streams');
  await stream.close();
  await until(async () => (await client.get('/metrics')).body.includes('\nreins_event_streams 0'));
});

test('a reader is told of events that are no longer kept', async () => {
  const { client, backend } = await startServer();
  const session = await client.session();
  await client.run(session, 'old');
  await backend.records.prune(Date.now() + 1);
  await client.run(session, 'new');
  const events = await (await client.follow(session, 1)).upTo('turn_begin');
  expect(events).toMatchObject([{ type: 'events_pruned', upTo: 4 }, { seq: 5 }]);
});

test('with a bus that loses everything, events, results and cancels still arrive', async () => {
  const { client, world } = await startServer({ wrap: ({ bus }) => ({ bus: { ...bus, publish() {} } }) });
  const session = await client.session();
  const stream = await client.follow(session);
  const waiting = client.run(session, 'hold');
  await until(() => world.requests.length);
  await client.post(`${session}/cancel`);
  expect((await waiting).status).toBe('cancelled');
  expect((await stream.upTo('turn_end')).at(-1).status).toBe('cancelled');
});
