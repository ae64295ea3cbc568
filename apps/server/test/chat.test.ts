import { expect, test } from 'vitest';
import { command, dataFolder, launch, obedientModel } from './support/processes.ts';

test("--cors-origin lets a page in, and --client-tool offers the model the page's tool", async () => {
  const [data, model, Origin] = [dataFolder(), await obedientModel(), 'https://shop.example'];
  const flags = ['--cors-origin', 'http://localhost:3000', '--cors-origin', Origin, '--client-tool', 'pick'];
  const [{ url }, { stdout: token }] = await Promise.all([
    launch(data, flags, model.env),
    command(data, 'token', 'one'),
  ]);
  const response = await fetch(`${url}/v1/ag-ui`, {
    method: 'POST',
    headers: { Origin, Authorization: `Bearer ${token}` },
    body: JSON.stringify({
      threadId: 't',
      runId: 'r',
      messages: [{ id: 'm', role: 'user', content: 'pick {}' }],
      tools: [{ name: 'pick' }, { name: 'other' }],
    }),
  });
  expect(response.headers.get('Access-Control-Allow-Origin')).toBe(Origin);
  expect(await response.text()).toContain('"pendingToolCallIds":["call_');
  expect(model.offered()).toContain('pick');
  expect(model.offered().filter((name) => ['other', 'ask_user'].includes(name))).toEqual([]);
});
