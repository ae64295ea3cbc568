import { checkReplay } from '@reins/observability';
import { expect, test } from 'vitest';
import { calling, recording, shop } from './support.ts';

const limits = { maxIterations: 2 };
const lookup = (order) => calling('lookup', { order });

test('a turn that was let past the iteration cap plays to its end', async () => {
  const transport = { onMaxIterations: () => ({ action: 'continue' }) };
  const { agent, file } = recording([...['1', '2', '3', '4'].map(lookup), 'Done.'], {
    tools: shop().tools,
    limits,
    transport,
  });
  await agent.run('Go');
  expect(await checkReplay(file, { tools: shop().tools, limits })).toMatchObject({ differences: [], calls: 4 });
});

test('so does one that a resume gave a fresh budget', async () => {
  const script = [lookup('1'), calling('refund', { order: '1', amount: 5 }), lookup('2'), 'Done.'];
  const { agent, file } = recording(script, { tools: shop().tools, limits, transport: { confirmTool: () => 'defer' } });
  const { pendingApprovals } = await agent.run('Go');
  await agent.resume({ decisions: { [pendingApprovals[0].callId]: true } });
  expect(await checkReplay(file, { tools: shop().tools, limits })).toMatchObject({ differences: [], calls: 3 });
});
