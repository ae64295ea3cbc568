import { inMemoryFileSystem, type ShellExecutor, type ShellResult } from '@reins/capabilities';
import { type LlmClient, silentLogger } from '@reins/core';
import { createAgent } from '@reins/factory';
import type { McpRegistry } from '@reins/mcp';
import { createMemoryManager, inMemoryMemoryStore } from '@reins/memory';
import { createSkillManager } from '@reins/skills';

/** Stands where a container or a remote runner would. It runs nothing, and keeps what it was asked. */
function recordingShell(commands: string[]): ShellExecutor {
  const output = (head: string) => ({ head, omittedBytes: 0, tail: '' });
  return {
    async run({ command }): Promise<ShellResult> {
      commands.push(command);
      return { exitCode: 0, signal: null, stdout: output(`queued: ${command}`), stderr: output('') };
    },
    start: () => Promise.reject(new Error('This shell has no background jobs.')),
  };
}

/** An agent whose files, commands, MCP servers and memory are all the host's. It never touches the local disk. */
export async function openWorkbench(llmClient: LlmClient, toolsUrl: string) {
  const filesystem = inMemoryFileSystem({ '/workbench/brief.md': 'Ship on Friday.' });
  const commands: string[] = [];
  const mcpRegistry: McpRegistry = { listServers: async () => ({ crm: { url: toolsUrl, trust: true } }) };
  const memoryStore = inMemoryMemoryStore();
  const agent = await createAgent({
    workingDirectory: '/workbench',
    llmClient,
    permissionMode: 'workspace-write',
    filesystem,
    shell: recordingShell(commands),
    mcpRegistry,
    memoryManager: createMemoryManager({ project: memoryStore }),
    skillManager: createSkillManager({ bundled: false }),
    projectInstructions: 'You look after the workbench.',
    logger: silentLogger,
  });
  return { agent, filesystem, commands, memoryStore };
}
