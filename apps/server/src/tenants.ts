import type { Agent, LlmClient } from '@reins/core';
import { type CreateAgentOptions, createAgent, loadPlugin, openProject, type Project } from '@reins/factory';
import type { AgentWiring } from '@reins/http';
import { createMcpManager, inMemoryMcpRegistry } from '@reins/mcp';
import { createMemoryManager } from '@reins/memory';
import { ensureStateDirectory } from '@reins/node-kit';
import type { PermissionRule } from '@reins/permissions';
import type { Arguments } from './arguments.ts';
import { confinementOf, shellSandbox } from './confinement.ts';
import { demoProject } from './demo.ts';
import { logger } from './logger.ts';
import type { Storage } from './storage.ts';
import { foldersOf } from './tenant-folder.ts';

export interface SharedOptions extends Pick<CreateAgentOptions, 'maxContextTokens'> {
  llmClient: LlmClient;
  rules: PermissionRule[];
}

/** Gives the function that opens a tenant's agent. Nothing is discovered, so a tenant's files configure nothing. */
export async function tenantAgents(args: Arguments, storage: Storage, { rules, ...shared }: SharedOptions) {
  // `buildProject` waits for a tenant's first run, but a file that cannot work stops the server from starting.
  const buildProject = args.plugin && (await loadPlugin(args.plugin));
  const sandboxPolicy = args.shell ? shellSandbox(args.data) : undefined;
  const withoutDiscovery = {
    trustProject: false,
    projectInstructions: '',
    mcpManager: createMcpManager({ registry: inMemoryMcpRegistry() }),
    // Skills would be read from the tenant's folder, and nobody is there to answer a question.
    disableTools: ['activate_skill', 'ask_user', ...(sandboxPolicy ? [] : ['run_shell_command'])],
  };

  async function projectAt(root: string): Promise<Project> {
    if (buildProject) return openProject(buildProject, root);
    return args.demo ? { root, ...demoProject(root) } : { root, builtins: true };
  }

  async function prepare(name: string) {
    const { root, home } = foldersOf(args.data, name);
    ensureStateDirectory(root);
    const { instructions, tools = [], authorize, commands, builtins = false } = await projectAt(root);
    const remembers = Array.isArray(builtins) ? builtins.some((tool) => tool.endsWith('_memory')) : builtins;
    const options: CreateAgentOptions = {
      ...shared,
      ...withoutDiscovery,
      ...confinementOf({ root, home, rules, ownTools: tools.map((tool) => tool.name) }),
      ...{ workingDirectory: root, home, logger, sandboxPolicy },
      ...{ instructions, extraTools: tools, authorize, commands, builtins },
    };
    return { options, memory: remembers ? whileUsed(() => storage.openMemory({ name, home })) : undefined };
  }

  const tenants = new Map<string, ReturnType<typeof prepare>>();
  function tenantNamed(name: string) {
    const known = tenants.get(name);
    if (known) return known;
    const preparing = prepare(name);
    tenants.set(name, preparing);
    preparing.catch(() => tenants.delete(name));
    return preparing;
  }

  return async (wiring: AgentWiring, { tenant }: { tenant: string }): Promise<Agent> => {
    const { options, memory } = await tenantNamed(tenant);
    if (!memory) return createAgent({ ...options, ...wiring });
    const { resource: project, release } = memory.use();
    const extensions = [...wiring.extensions, { name: 'tenant_memory', close: release }];
    const memoryManager = createMemoryManager({ project, logger });
    return createAgent({ ...options, ...wiring, extensions, memoryManager }).catch(async (error) => {
      await release();
      throw error;
    });
  };
}

/** Shares something between a tenant's agents, and closes it with the last, so that idle tenants hold no file open. */
function whileUsed<Resource extends { close?(): unknown }>(open: () => Resource) {
  let current: Resource | undefined;
  let users = 0;
  return {
    use() {
      current ??= open();
      const resource = current;
      users++;
      async function release() {
        if (--users > 0) return;
        current = undefined;
        await resource.close?.();
      }
      return { resource, release };
    },
  };
}
