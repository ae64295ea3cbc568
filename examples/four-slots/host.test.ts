import { existsSync } from 'node:fs';
import { textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { startCrmServer } from '../crm-server.ts';
import { openWorkbench } from './host.ts';

test('each of the four slots is used, and the disk is not', async () => {
  await using crm = await startCrmServer();
  const calls = [
    { name: 'replace', arguments: { file_path: 'brief.md', old_text: 'Friday', new_text: 'Monday' } },
    { name: 'run_shell_command', arguments: { command: 'git status' } },
    { name: 'save_memory', arguments: { key: 'ship_day', value: 'Monday' } },
    { name: 'mcp_crm_whoami' },
  ];
  const model = scriptedClient([{ calls }, ({ messages }) => textOf(messages.at(-1).content)]);
  const { agent, filesystem, commands, memoryStore } = await openWorkbench(model, crm.url);
  const { output } = await agent.run('Move the date.');
  await agent.close();

  expect(new TextDecoder().decode(await filesystem.read('/workbench/brief.md'))).toBe('Ship on Monday.');
  expect(commands).toEqual(['git status']);
  expect(await memoryStore.get('project', 'ship_day')).toMatchObject({ content: 'Monday' });
  expect(output).toBe('nobody');
  expect(existsSync('/workbench')).toBe(false);
});
