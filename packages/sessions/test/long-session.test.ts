import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import { nodeCommand, openStore, scratchPath, start } from './support/scratch.ts';

test('2,000 steps in a 32,000-token window: flat memory, a linear file, a cheap reopening', async () => {
  const path = scratchPath();
  const report = JSON.parse(await start(nodeCommand('marathon.ts', path)).nextLine());
  expect(report).toMatchObject({ status: 'completed', toolCalls: 2000, faults: [] });
  expect(report.summaries).toBeGreaterThan(10);
  expect(report.largestRequest).toBeLessThan(32_000);

  // Each quarter of the session reads 2 MB of pages.
  const [first, second, third, last] = report.samples;
  expect(last.heap - first.heap).toBeLessThan(1_000_000);
  expect((last.bytes - third.bytes) / (second.bytes - first.bytes)).toBeCloseTo(1, 0.7);
  expect(last.bytes).toBeLessThan(4 * 8_000_000);

  const sessionStore = openStore(path);
  const read = vi.spyOn(sessionStore, 'read');
  const llmClient = scriptedClient(() => 'Still here.');
  const agent = new Agent({ llmClient, sessionStore, sessionId: 'long', maxContextTokens: 32_000 });
  expect(await agent.run('Are you there?')).toMatchObject({ status: 'completed' });
  expect((await sessionStore.info('long')).seq).toBeGreaterThan(4000);
  expect(read.mock.settledResults.flatMap(({ value }) => value).length).toBeLessThan(300);
}, 240_000);
