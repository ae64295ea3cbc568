import type { Extension, ExtensionSession, Message } from '@reins/core';
import { mcpCommand } from './command.ts';
import type { McpManager } from './manager.ts';
import type { McpServerStatus } from './server.ts';

/** The tools that a resumed turn is about to call. */
function toolsOfOpenCalls(messages: readonly Message[]): string[] {
  const at = messages.findLastIndex((message) => message.role === 'assistant');
  const answered = messages.slice(at + 1).map((message) => message.role === 'tool' && message.callId);
  return (
    messages[at]?.content.flatMap((part) =>
      part.type === 'tool_call' && !answered.includes(part.id) ? [part.name] : [],
    ) ?? []
  );
}

function noticeFor({ name, state, error, tools }: McpServerStatus): string | undefined {
  if (state === 'connecting' && !tools.length)
    return `The MCP server ${name} is still starting. Its tools will follow.`;
  return error && `The MCP server ${name} is unavailable. ${error}`;
}

/** Gives an agent the manager's tools and `/mcp`. It adds no prompt text, and never closes the manager. */
export function mcpExtension(manager: McpManager): Extension {
  const told = new WeakMap<ExtensionSession, Set<string>>();
  return {
    name: 'mcp',
    tools: () => manager.tools(),
    commands: [mcpCommand(manager)],
    async beforeTurn({ signal }, session) {
      // In a fresh process, an approval must not be spent on a tool that has yet to appear.
      await manager.prepareTurn({ needed: toolsOfOpenCalls(session.messages), signal });
      for (const notice of manager.status().map(noticeFor)) {
        if (!notice || told.get(session)?.has(notice)) continue;
        told.set(session, (told.get(session) ?? new Set<string>()).add(notice));
        session.notify(notice);
      }
    },
  };
}
