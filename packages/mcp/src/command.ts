import { type Command, type ExtensionSession, headOf } from '@reins/core';
import { describeFault, printable } from './faults.ts';
import type { McpManager } from './manager.ts';
import type { McpServerStatus } from './server.ts';

const USAGE = 'list | tools [NAME] | reconnect NAME | login NAME | logout NAME';
const SUMMARY_LENGTH = 80;
const LIST_WAIT_MS = 1000;

function describeServer({ name, state, error, tools, trusted, warnings }: McpServerStatus): string {
  const facts = [
    state.replace('_', ' '),
    `${tools.length} ${tools.length === 1 ? 'tool' : 'tools'}`,
    ...(trusted ? ['trusted'] : []),
  ];
  const notes = [error ?? [], warnings].flat().map((note) => `  ${printable(note)}`);
  return [`${printable(name)}: ${facts.join(', ')}`, ...notes].join('\n');
}

function describeTools(manager: McpManager, only: string): string {
  const server = manager.status().find(({ name }) => name === only);
  if (only && !server) return `There is no MCP server named ${only}.`;
  const tools = manager.tools().filter(({ name }) => server?.tools.includes(name) ?? true);
  const lines = tools.map(({ name, description, sideEffect, needsApproval }) => {
    const kind = `${sideEffect ? 'write' : 'read'}${needsApproval ? ', asks' : ''}`;
    return `${name} (${kind}): ${headOf(printable(description), SUMMARY_LENGTH)}`;
  });
  return lines.join('\n') || 'There are no MCP tools.';
}

async function logIn(manager: McpManager, name: string, session: ExtensionSession): Promise<string> {
  const { url, done } = await manager.login(name);
  done.then(
    () => session.notify(`Logged in to the MCP server ${name}.`),
    (error) => session.notify(`The login to the MCP server ${name} failed. ${describeFault(error)}`),
  );
  return `To log in to ${name}, open this address in a browser on this machine:\n${url}`;
}

export function mcpCommand(manager: McpManager): Command {
  const parse = (args: string) => {
    const [, action, name = ''] = /^(\S*)\s*(.*)$/s.exec(args.trim()) ?? [];
    return { action: action || 'list', name };
  };
  return {
    name: 'mcp',
    description: 'Shows MCP servers and their tools, reconnects, and logs in or out.',
    usage: USAGE,
    readOnly: (args) => ['list', 'tools'].includes(parse(args).action),
    async run(args, session) {
      const { action, name } = parse(args);
      await manager.ready({ timeoutMs: LIST_WAIT_MS });
      if (action === 'list') {
        return (
          manager.status().map(describeServer).join('\n') || 'No MCP server is configured. They go in .reins/mcp.json.'
        );
      }
      if (action === 'tools') return describeTools(manager, name);
      try {
        if (action === 'reconnect' && name) return describeServer(await manager.reconnect(name));
        if (action === 'login' && name) return await logIn(manager, name, session);
        if (action === 'logout' && name) return await manager.logout(name).then(() => `Logged out of ${name}.`);
      } catch (error) {
        return describeFault(error);
      }
      return `Usage: /mcp ${USAGE}`;
    },
  };
}
