import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { startCrmServer } from '../crm-server.ts';
import { askAs } from './host.ts';

test("each tenant's calls carry its own token", async () => {
  await using crm = await startCrmServer();
  const dataDirectory = mkdtempSync(join(tmpdir(), 'reins-tenants-'));
  onTestFinished(() => rmSync(dataDirectory, { recursive: true }));
  const llmClient = scriptedClient(({ messages }) =>
    messages.at(-1).role === 'tool' ? textOf(messages.at(-1).content) : { calls: [{ name: 'mcp_crm_whoami' }] },
  );

  const ask = (id) =>
    askAs({ id, crmToken: `token-${id}` }, 'Who am I?', { llmClient, dataDirectory, crmUrl: crm.url });
  const results = await Promise.all(['north', 'south', 'west'].map(ask));
  expect(results.map(({ output }) => output)).toEqual([
    'Bearer token-north',
    'Bearer token-south',
    'Bearer token-west',
  ]);
});
