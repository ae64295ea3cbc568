import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ConfigError, ModelError, toolContent } from '@reins/core';
import { createReplayRecorder, replayTimeline } from '@reins/observability';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { calling, linesOf, openAgent, recording, scratchFolder, shop } from './support.ts';

const LOOKUP = calling('lookup', { order: '7' });
const replayCommand = (agent) => agent.commands.find(({ name }) => name === 'replay').run;

test('nothing is recorded until it is enabled and started', async () => {
  const root = scratchFolder();
  const recorder = createReplayRecorder({ root });
  const agent = openAgent(['One.', 'Two.', 'Three.'], { extensions: [recorder], sessionId: '../tenant/7' });
  expect(recorder.startRecording()).toBeNull();
  recorder.configure({ enabled: true });
  await agent.run('first');
  expect(readdirSync(root)).toEqual([]);

  const file = recorder.startRecording();
  expect(recorder.startRecording()).toBe(file);
  await agent.run('second');
  recorder.configure({ enabled: false });
  await agent.run('third');

  expect(dirname(file)).toBe(join(root, '.reins', 'replays'));
  expect(basename(file)).toMatch(/^___tenant_7\.\w+\.jsonl$/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const [header, ...records] = linesOf(file);
  expect(header).toMatchObject({ type: 'header', v: 1, sessionId: '../tenant/7' });
  expect(records.map(({ seq }) => seq)).toEqual(records.map((_, index) => index + 1));
  expect(records.filter(({ type }) => type === 'turn_begin')).toMatchObject([{ input: [{ text: 'second' }] }]);
});

test('a secret is redacted wherever the chunks are cut', async () => {
  const text = `the key is sk-${'Zq7'.repeat(8)} and password=Zq7Zq7, so`;
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: text.length - 1 }), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(cuts, async (points) => {
    const chunks = [0, ...points.sort((a, b) => a - b)].map((start, index, all) => text.slice(start, all[index + 1]));
    const { tools, lookup } = shop();
    lookup.execute.mockImplementation((_args, { output }) => {
      chunks.forEach(output);
      return toolContent(chunks.map((chunk) => ({ type: 'text', text: chunk })));
    });
    const breakOff = ({ onText, onThinking }) => {
      for (const chunk of chunks) for (const send of [onText, onThinking]) send(chunk);
      return new ModelError('provider_stream_broken', text);
    };
    const { agent, file } = recording([{ text: chunks, ...calling('lookup', { order: text }) }, breakOff], {
      tools,
      instructions: text,
    });
    await agent.run(text, { context: { apiKey: 'Zq7' } });
    const streams = linesOf(file).filter(({ type }) => /_delta|_output/.test(type));
    expect(streams.map((record) => record.text)).toEqual(
      Array(3).fill('the key is [REDACTED:api_key] and password=[REDACTED:password] so'),
    );
    expect(readFileSync(file, 'utf8')).not.toContain('Zq7');
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});

test('images and endless tool output are left out', async () => {
  const { tools, lookup } = shop();
  lookup.execute.mockImplementation((_args, { output }) => {
    for (let line = 0; line < 5000; line++) output(`${'x'.repeat(200)}\n`);
  });
  const { agent, file } = recording([LOOKUP, 'Done.'], { tools });
  await agent.run([{ type: 'image', mediaType: 'image/png', data: 'QUJD'.repeat(100_000) }]);
  expect(statSync(file).size).toBeLessThan(80_000);
});

test('a write failure ends the recording, says so, and fails no turn', async () => {
  const notices = [];
  const { agent, file } = recording(['Fine.'], {
    transport: { emit: (event) => event.type === 'notice' && notices.push(event.message) },
  });
  rmSync(file);
  mkdirSync(file);
  expect((await agent.run('Hi')).status).toBe('completed');
  expect(notices).toEqual([expect.stringContaining('Recording has stopped')]);
});

test('the oldest files beyond maxInstances go', async () => {
  const root = scratchFolder();
  const directory = join(root, '.reins', 'replays');
  mkdirSync(directory, { recursive: true });
  for (const age of [1, 2, 3]) {
    writeFileSync(join(directory, `s.${age}.jsonl`), '');
    utimesSync(join(directory, `s.${age}.jsonl`), 1000 - age, 1000 - age);
  }
  const recorder = createReplayRecorder({ root, config: { enabled: true, maxInstances: 2 } });
  const file = recorder.startRecording('z');
  await openAgent([], { extensions: [recorder] }).close();
  await expect.poll(() => readdirSync(directory)).toEqual(['s.1.jsonl', basename(file)]);
});

test('/replay starts, lists, stops and shows', async () => {
  const root = scratchFolder();
  const recorder = createReplayRecorder({ root });
  const agent = openAgent([LOOKUP, 'It cost \u001b[31m900.'], { tools: shop().tools, extensions: [recorder] });
  const replay = replayCommand(agent);
  expect(await replay('start')).toContain('not enabled');
  expect(await replay('list')).toContain('no recordings');
  expect(existsSync(join(root, '.reins'))).toBe(false);
  recorder.configure({ enabled: true });
  expect(await replay('start')).toContain(agent.sessionId);
  await agent.run('What did 7 cost?');
  expect(await replay('list')).toMatch(/^1\. .*\(recording\)$/);
  expect(await replay('stop')).toContain('Stopped');
  expect(await replay('show')).toMatch(
    /user +What did 7 cost\?\n.*call +lookup \{"order":"7"\}\n.*allow.*\n.*Order 7 cost 900/,
  );
  expect(await replay('show 1')).not.toContain('\u001b');
  expect(await replay('show 2')).toContain('no such recording');
  expect(await replay('rewind')).toContain('Use /replay');
});

test('the version 1 fixture reads as a timeline', async () => {
  const timeline = await replayTimeline(join(import.meta.dirname, 'fixtures', 'replay-v1.jsonl'));
  expect(timeline).toMatch(/ask +refund.*\n.*allow +refund \(approval, dana\)/);
});

test.each([{ enabled: 'yes' }, { maxInstances: 0 }, { max_instances: 3 }])('the config %j is refused', (config) => {
  expect(() => createReplayRecorder({ root: '/', config })).toThrow(ConfigError);
});
