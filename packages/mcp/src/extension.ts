import { type Extension, type ExtensionSession, errorMessage, isRecord, type Message } from '@reins/core';
import { MCP_TOOL_PREFIX } from '@reins/node-kit';
import { mcpCommand } from './command.ts';
import type { McpManager } from './manager.ts';
import type { McpServerStatus } from './server.ts';

const STATE_NAME = 'mcp';

/** The tools that a resumed turn may be about to call. With tool search, a call has the real tool's name as an argument. */
function toolsOfOpenCalls(messages: readonly Message[]): string[] {
  const at = messages.findLastIndex((message) => message.role === 'assistant');
  const answered = messages.slice(at + 1).map((message) => message.role === 'tool' && message.callId);
  return (
    messages[at]?.content.flatMap((part) =>
      part.type === 'tool_call' && !answered.includes(part.id)
        ? [part.name, part.arguments.name].filter((name) => typeof name === 'string')
        : [],
    ) ?? []
  );
}

/** The MCP tools that sub-agents have called. They are journalled, since a child's messages cannot be seen from here. */
function toolsOfChildren(session: ExtensionSession): string[] {
  const state = session.state(STATE_NAME);
  return isRecord(state) && state.version === 1 ? (state.childTools as string[]) : [];
}

function noticeFor({ name, state, error, tools }: McpServerStatus): string | undefined {
  if (state === 'connecting' && !tools.length)
    return `The MCP server ${name} is still starting. Its tools will follow.`;
  return error && `The MCP server ${name} is unavailable. ${error}`;
}

/**
 * An extension that gives an agent the manager's tools and `/mcp`. It adds no prompt text, and never closes the
 * manager.
 *
 * @example
 * const agent = new Agent({ llmClient, extensions: [mcpExtension(manager)] });
 */
export function mcpExtension(manager: McpManager): Extension {
  const told = new WeakMap<ExtensionSession, Set<string>>();
  /** Ahead of the journal, so that parallel children do not overwrite each other's entry. */
  const noted = new WeakMap<ExtensionSession, Set<string>>();
  return {
    name: STATE_NAME,
    tools: () => manager.tools(),
    commands: [mcpCommand(manager)],
    onEvent(event, session) {
      if (event.type !== 'model_call_completed' || !event.parentCallId) return;
      const known = noted.get(session) ?? new Set(toolsOfChildren(session));
      const { size } = known;
      noted.set(session, known);
      for (const name of toolsOfOpenCalls([event.message])) if (name.startsWith(MCP_TOOL_PREFIX)) known.add(name);
      if (known.size === size) return;
      session
        .setState(STATE_NAME, { version: 1, childTools: [...known] })
        .catch((error) =>
          session.logger.warn("A sub-agent's MCP tools were not journalled.", { error: errorMessage(error) }),
        );
    },
    onClear: (session) => void noted.delete(session),
    async beforeTurn({ signal }, session) {
      // In a fresh process, an approval must not be spent on a tool that has yet to appear.
      const open = toolsOfOpenCalls(session.messages);
      await manager.prepareTurn({ needed: open.length ? [...open, ...toolsOfChildren(session)] : [], signal });
      for (const notice of manager.status().map(noticeFor)) {
        if (!notice || told.get(session)?.has(notice)) continue;
        told.set(session, (told.get(session) ?? new Set<string>()).add(notice));
        session.notify(notice);
      }
    },
  };
}
