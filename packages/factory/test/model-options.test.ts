import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createAgent } from '@reins/factory';
import { expect, test, vi } from 'vitest';
import { ANTHROPIC, CHAT, endpoint, FORMATS, RESPONSES } from '../../../test/wire/endpoint.mjs';
import { closedLater, folders } from './support.ts';

async function at(apiFormat, apiKey = 'first-key') {
  const server = await endpoint(apiFormat);
  return {
    server,
    provider: { apiKey, baseUrl: server.origin + (apiFormat === ANTHROPIC ? '' : '/v1'), model: 'm', apiFormat },
  };
}
const open = (options) => closedLater(createAgent({ ...folders(), enabledTools: [], ...options }));

test.each(FORMATS)('apiFormat %s speaks that protocol, with the key and the model', async (format) => {
  const { server, provider } = await at(format);
  expect((await (await open(provider)).run('Hi')).output).toBe('done');
  expect([server.requests[0].model, JSON.stringify(server.headers[0])]).toEqual([
    'm',
    expect.stringContaining('first-key'),
  ]);
});

test('by default: Chat Completions, 65,536 tokens, no temperature, no markers, and nothing from the environment', async () => {
  vi.stubEnv('LLM_TEMPERATURE', '0.9').stubEnv('OPENAI_MODEL', 'other');
  const { server, provider } = await at(CHAT);
  await (await open({ ...provider, apiFormat: undefined, env: undefined }).finally(vi.unstubAllEnvs)).run('Hi');
  expect(server.requests[0]).toMatchObject({ model: 'm', max_tokens: 65_536 });
  expect(server.raw[0]).not.toMatch(/temperature|cache_control/);
});

test('the raw options reach the request, and the default log holds neither key nor extra body', async () => {
  const { server, provider } = await at(CHAT);
  const agent = await open({
    ...provider,
    temperature: 0.2,
    maxTokens: 99,
    extraBody: { tag: 'private-tag' },
    promptCache: 'anthropic',
    promptCacheTtl: '1h',
  });
  await agent.run('Hi');
  expect(server.requests[0]).toMatchObject({ temperature: 0.2, max_tokens: 99, tag: 'private-tag' });
  expect(server.raw[0]).toContain('"ttl":"1h"');
  const log = readFileSync(join(agent.root, '.reins/reins.log'), 'utf8');
  expect([log.includes('turn_end'), /first-key|private-tag/.test(log)]).toEqual([true, false]);
});

test('setModel and setProvider keep the history and extraBody; a new endpoint gets no markers and no old key', async () => {
  const [first, second] = [await at(CHAT), await at(RESPONSES, 'second-key')];
  const changes = [];
  const transport = { emit: ({ type, model }) => type === 'model_changed' && changes.push(model) };
  const agent = await open({ ...first.provider, transport, extraBody: { tag: 1 }, promptCache: 'anthropic' });
  agent.setModel('bigger');
  await agent.run('First question');
  await expect(agent.setProvider({ baseUrl: second.provider.baseUrl })).rejects.toThrow('its own apiKey');
  await expect(agent.setProvider({ apiKey: 'second-key', baseURL: 'misspelt' })).rejects.toThrow('baseURL is not');
  agent.setProvider(second.provider);
  await agent.run('Second question');

  expect([first.server.requests[0].model, changes]).toEqual(['bigger', ['bigger', 'm']]);
  expect(second.server.requests).toMatchObject([{ tag: 1 }]);
  expect(second.server.raw[0]).toContain('First question');
  expect(JSON.stringify([second.server.headers, second.server.raw])).not.toMatch(/first-key|cache_control/);
});

async function packagesLoadedBy(options) {
  const program = join(import.meta.dirname, 'programs/list-imports.ts');
  const { stdout } = await promisify(execFile)(process.execPath, [
    '--conditions=reins-source',
    program,
    JSON.stringify({ ...folders(), ...options }),
  ]);
  const { status, loaded } = JSON.parse(stdout);
  expect(status).toBe('completed');
  return loaded;
}

test('a part that is not used is not imported', async () => {
  const usual = await packagesLoadedBy((await at(CHAT)).provider);
  expect(usual).toEqual(
    expect.arrayContaining(['@reins/provider-openai', '@reins/memory', '@reins/skills', '@reins/mcp']),
  );
  expect(usual.filter((name) => /anthropic|modelcontextprotocol|subagents|permissions|sqlite/.test(name))).toEqual([]);

  const bare = await packagesLoadedBy({ ...(await at(ANTHROPIC)).provider, builtins: false });
  expect(bare.filter((name) => /openai|memory|skills|mcp|subagents|capabilities/.test(name))).toEqual([]);
});
