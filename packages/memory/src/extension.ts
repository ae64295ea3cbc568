import type { Extension, ExtensionSession } from '@reins/core';
import { memoryCommand } from './command.ts';
import type { MemoryManager } from './manager.ts';
import { type Block, recallBlock, stableBlock } from './prompt.ts';
import { memoryTools } from './tools.ts';

interface SessionMemory {
  /** Fixed between clears, since a system prompt that changes misses the provider's cache. */
  stable?: Block;
  recall?: { executionId: string; request: string; text: string | undefined };
  reportedFaults: Set<string>;
}

/** Gives an agent `save_memory`, `search_memory`, `/memory` and recall. Sub-agents get the two tools alone. */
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
    memoryOf(session).stable = await stableBlock(manager, reporter(session));
  }

  return {
    name: 'memory',
    inherit: 'tools',
    tools: memoryTools(manager),
    commands: [memoryCommand(manager, readStable)],
    start: readStable,
    onClear: readStable,
    instructions: (session) => sessions.get(session)?.stable?.text,
    async reminder({ executionId, request }, session) {
      const memory = memoryOf(session);
      if (memory.recall?.executionId !== executionId || memory.recall.request !== request) {
        const { text } = await recallBlock(manager, request, memory.stable?.records ?? [], reporter(session));
        memory.recall = { executionId, request, text };
      }
      return memory.recall.text;
    },
  };
}
