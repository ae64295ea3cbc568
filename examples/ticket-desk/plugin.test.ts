import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { buildProject } from './plugin.ts';

async function tryToClose(id, { approve }) {
  const asked = [];
  const agent = new Agent({
    ...buildProject(import.meta.dirname),
    llmClient: scriptedClient([
      { calls: [{ name: 'list_tickets', arguments: { state: 'open' } }] },
      { calls: [{ name: 'close_ticket', arguments: { id, resolution: 'Fixed.' } }] },
      'Done.',
    ]),
    transport: { confirmTool: ({ name }) => asked.push(name) > 0 && approve },
  });
  const { denials } = await agent.run(`Close ticket ${id}`);
  const open = await agent.commands.find(({ name }) => name === 'open').run('');
  await agent.close();
  return { asked, refused: denials.length, stillOpen: open.includes(`#${id}`) };
}

test('a ticket closes once a person has said yes', async () => {
  expect(await tryToClose(101, { approve: true })).toEqual({ asked: ['close_ticket'], refused: 0, stillOpen: false });
});

test('a ticket stays open when the person says no', async () => {
  expect(await tryToClose(101, { approve: false })).toEqual({ asked: ['close_ticket'], refused: 1, stillOpen: true });
});

test('no yes closes a ticket under legal hold', async () => {
  expect(await tryToClose(102, { approve: true })).toEqual({ asked: [], refused: 1, stillOpen: true });
});
