import type { Extension, ExtensionSession } from '@reins/core';
import { memoryCommand } from './command.ts';
import type { MemoryManager } from './manager.ts';
import { untrustedIn } from './marks.ts';
import { newerBlock, recallBlock } from './prompt.ts';
import { journalBlock, loadBlock, type SessionBlock } from './stable-block.ts';
import { memoryTools } from './tools.ts';

interface SessionMemory {
  stable?: SessionBlock;
  recall?: { executionId: string; request: string; text: string | undefined };
  reportedFaults: Set<string>;
}

/**
 * An extension that gives an agent `save_memory`, `search_memory`, `/memory` and recall. Sub-agents get only the two tools.
 *
 * @example
 * const manager = createMemoryManager({ project: sqliteMemoryStore('.reins/memory.db') });
 * const agent = new Agent({ llmClient, extensions: [memoryExtension(manager)] });
 */
export function memoryExtension(manager: MemoryManager): Extension {
  const sessions = new WeakMap<ExtensionSession, SessionMemory>();

  function memoryOf(session: ExtensionSession): SessionMemory {
    const memory = sessions.get(session) ?? { reportedFaults: new Set() };
    sessions.set(session, memory);
    return memory;
  }

  const reporter = (session: ExtensionSession) => (fault: string) => {
    const { reportedFaults } = memoryOf(session);
    if (reportedFaults.has(fault)) return;
    reportedFaults.add(fault);
    session.logger.warn(fault);
    session.notify(`Some memory is unavailable. ${fault}`);
  };

  async function readStable(session: ExtensionSession): Promise<void> {
    memoryOf(session).stable = await loadBlock(manager, session, reporter(session));
  }

  async function recall(request: string, session: ExtensionSession): Promise<string | undefined> {
    const { sources = [], newer = [] } = memoryOf(session).stable ?? {};
    const recalled = await recallBlock(manager, request, [...sources, ...newer], reporter(session));
    const untrusted = untrustedIn([...newer, ...recalled.records]);
    if (untrusted.length) await session.markUntrusted(untrusted);
    return [newerBlock(newer).text, recalled.text].filter(Boolean).join('\n') || undefined;
  }

  return {
    name: 'memory',
    inherit: 'tools',
    tools: memoryTools(manager),
    commands: [memoryCommand(manager, readStable)],
    start: readStable,
    onClear: readStable,
    async beforeTurn(_turn, session) {
      const { stable } = memoryOf(session);
      if (stable) await journalBlock(stable, session);
    },
    instructions: (session) => sessions.get(session)?.stable?.text || undefined,
    storeReminder: true,
    async reminder({ executionId, request }, session) {
      const memory = memoryOf(session);
      if (memory.recall?.executionId !== executionId || memory.recall.request !== request)
        memory.recall = { executionId, request, text: await recall(request, session) };
      return memory.recall.text;
    },
  };
}
