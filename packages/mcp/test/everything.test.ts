import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { callOnce, connected, eventually, officialPath, peerPath } from './support.ts';

const SERVER = officialPath('server-everything');

async function serve(transport, path, port = 0) {
  const child = fork(SERVER, [transport], {
    env: { PORT: String(port) },
    execArgv: ['--import', peerPath('loopback-only.ts')],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [chosen] = await once(child, 'message');
  return { url: `http://127.0.0.1:${chosen}${path}`, port: chosen, kill: () => child.kill('SIGKILL') };
}

test.each([
  ['stdio', async () => ({ command: process.execPath, args: [SERVER] })],
  ['Streamable HTTP', async () => ({ url: (await serve('streamableHttp', '/mcp')).url })],
  ['SSE, with no type given', async () => ({ url: (await serve('sse', '/sse')).url })],
])('server-everything over %s: tools, images, progress and resources', async (_, start) => {
  const manager = await connected({ all: { ...(await start()), trust: true } });
  expect(manager.status()).toMatchObject([{ state: 'ready' }]);
  const call = (name, args) => callOnce(manager, name, args);

  expect(await call('mcp_all_echo', { message: '你好' })).toMatchObject({ outcome: 'ok', text: 'Echo: 你好' });
  expect((await call('mcp_all_get_tiny_image')).content).toMatchObject([
    { type: 'text' },
    { type: 'image', mediaType: 'image/png' },
  ]);
  expect(JSON.parse((await call('mcp_all_get_structured_content', { location: 'Chicago' })).text)).toHaveProperty(
    'humidity',
  );
  const slow = await call('mcp_all_trigger_long_running_operation', { duration: 0.1, steps: 2 });
  expect(slow.eventsOf('tool_output')[0].text).toBe('1/2\n');

  const [{ resources }] = JSON.parse((await call('list_mcp_resources')).text);
  const read = await call('read_mcp_resource', { server: 'all', uri: resources[0].uri });
  expect(read.text).toContain(`[Resource ${resources[0].uri}]\n#`);
  expect((await call('list_mcp_resource_templates', { server: 'all' })).text).toContain('uriTemplate');
  expect(await call('read_mcp_resource', { server: 'all', uri: 'demo://absent' })).toMatchObject({ outcome: 'error' });
  expect((await call('read_mcp_resource', { server: 'other', uri: 'a' })).text).toContain('These do: all');
});

test.each([
  ['http', 'streamableHttp', '/mcp'],
  ['sse', 'sse', '/sse'],
])(
  'over %s, a server killed during a write leaves it unknown, and is used again once it is back',
  async (type, transport, path) => {
    const server = await serve(transport, path);
    const manager = await connected({ all: { type, url: server.url } });
    const emit = (event) => event.type === 'tool_output' && server.kill();
    const { result } = await callOnce(
      manager,
      'mcp_all_trigger_long_running_operation',
      { duration: 100, steps: 1000 },
      { transport: { emit } },
    );
    expect(result).toMatchObject({ status: 'interrupted', reason: 'write_result_unknown' });

    await serve(transport, path, server.port);
    if (type === 'sse') await eventually(() => expect(manager.status()[0].state).toBe('disconnected'));
    expect(await callOnce(manager, 'mcp_all_echo', { message: 'back' })).toMatchObject({ text: 'Echo: back' });
  },
);
