import type { Awaitable } from '@reins/core';
import { type ContractCase, ensureEqual } from '@reins/core/testing';
import type { McpServers } from './config.ts';
import type { McpRegistry } from './registry.ts';

const samples = (): McpServers => ({
  files: { command: 'npx', args: ['-y', 'a b', '$HOME'], env: { TOKEN: '$FILES_TOKEN' }, cwd: 'tools', timeout: 5 },
  'tickets.例': {
    type: 'http',
    url: 'https://tickets.example/mcp',
    headers: { Authorization: 'Bearer $TICKETS_TOKEN' },
    trust: true,
    timeout: { startup: 1.5, request: 30 },
  },
});

/** The cases that an `McpRegistry` must pass. `open` gives a registry that holds exactly these servers. */
export function mcpRegistryContract(open: (servers: McpServers) => Awaitable<McpRegistry>): ContractCase[] {
  const givesBack = (name: string, make: () => McpServers): ContractCase => ({
    name,
    run: async () => ensureEqual(await (await open(make())).listServers(), make(), 'the servers'),
  });
  return [
    givesBack('lists nothing when it is empty', () => ({})),
    givesBack('lists each entry as it was written, with its variables unexpanded', samples),
    givesBack('passes a bad entry on, so that it fails alone', () => ({ ...samples(), broken: { trust: true } })),
    {
      name: 'shares no object with its callers',
      async run() {
        const registry = await open(samples());
        const first = await registry.listServers();
        // A frozen answer is as good as a copy, and `Reflect` does not throw on one.
        Reflect.set(first.files?.env ?? {}, 'TOKEN', 'changed');
        Reflect.deleteProperty(first, 'tickets.例');
        ensureEqual(await registry.listServers(), samples(), 'the second listing');
      },
    },
  ];
}
