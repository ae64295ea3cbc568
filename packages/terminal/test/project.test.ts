import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test, vi } from 'vitest';
import { localProject, writeStarter } from '../src/index.ts';
import { call, plainTool, scratchFolder } from './support.ts';

test('without authorize a write is refused, whatever the engine, the tool and the person say', async () => {
  const [write, read, confirmTool] = [vi.fn(), vi.fn(), vi.fn(() => true)];
  const project = localProject({
    tools: [
      plainTool('pay', { sideEffect: true, needsApproval: false, execute: write }),
      plainTool('look', { needsApproval: true, execute: read }),
    ],
  });
  const agent = new Agent({
    ...project,
    llmClient: scriptedClient([call('pay'), call('look'), 'Done.']),
    permissionEngine: {
      decide: ({ sideEffect }) => (sideEffect ? { action: 'allow', reason: 'Anything goes.' } : undefined),
    },
    transport: { confirmTool },
  });
  expect((await agent.run('go')).denials).toMatchObject([{ name: 'pay' }]);
  expect(write).not.toHaveBeenCalled();
  expect(read).toHaveBeenCalledOnce();
  expect(confirmTool).toHaveBeenCalledOnce();
});

test('a local command takes no arguments and must return text', async () => {
  const { commands } = localProject({ commands: [{ name: 'count', run: () => 3 }] });
  await expect(commands[0].run('all')).rejects.toThrow('takes no arguments');
  await expect(commands[0].run('')).rejects.toThrow('returned no text');
});

test('the starter is a working plugin, and overwrites nothing', async () => {
  const root = scratchFolder();
  writeFileSync(join(root, '.env.example'), 'mine');
  expect(await writeStarter(root)).toContain('Kept your .env.example');
  expect(readFileSync(join(root, '.env.example'), 'utf8')).toBe('mine');
  const agent = new Agent({
    ...localProject(await (await import(join(root, 'reins.plugin.mjs'))).buildProject(root)),
    llmClient: scriptedClient([call('add_note', { text: 'Buy milk.' }), 'Added.']),
    transport: { confirmTool: () => true },
  });
  await agent.run('add a note');
  expect(await agent.commands[0].run('')).toContain('Buy milk.');
});
