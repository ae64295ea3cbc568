import { existsSync } from 'node:fs';
import { ConfigError, errorMessage, type Untyped } from '@reins/core';
import { checkOptions } from './check-options.ts';
import { assemble } from './create-agent.ts';
import { discover } from './discovery/discover.ts';
import type { FactoryAgent } from './factory-agent.ts';
import type { CreateAgentOptions, EnvironmentOptions } from './options.ts';
import { buildEngine } from './parts.ts';
import { onSite, type Site, statePath } from './site.ts';
import { chooseTools, MEMORY_TOOLS } from './tool-choice.ts';

/** `createAgent`, with what the environment, the project and the user's home say. Any option given here wins. */
export async function buildFromEnvironment<Context = Untyped>(
  overrides: EnvironmentOptions<Context>,
): Promise<FactoryAgent<Context>> {
  checkOptions(overrides, 'discovery');
  return onSite(overrides, async (site) => {
    const found = await discover(overrides, site);
    for (const warning of found.warnings) site.reporter.warn(warning);
    if (!found.modelConfigured) {
      throw new ConfigError(`No model is configured: set ${found.missing.join(', ')} in the environment or in .env.`);
    }
    const options: CreateAgentOptions<Context> = { ...overrides, ...found.options };
    site.env = found.modelOptions.env;
    site.modelKeys.push(...[options, ...Object.values(found.providers)].flatMap(({ apiKey }) => apiKey || []));

    options.permissionEngine ??= await buildEngine(options, site, found.rules);
    if (options.ledger === undefined) options.ledger = true;
    if (options.builtins !== false) {
      options.planSession ??= (await import('@reins/permissions')).createPlanSession({ root: site.root });
      Object.assign(options, await discoverSubagents(options, site));
    }
    const isChosen = chooseTools(options);
    if (isChosen('run_shell_command')) Object.assign(options, await discoverShell(options, site, found.shellPath));
    if (MEMORY_TOOLS.some(isChosen)) options.memoryManager ??= await discoverMemory(site);
    return assemble(options, site);
  });
}

async function discoverSubagents(
  { agents, enableBuiltinAgents, bgStore }: CreateAgentOptions,
  { root, logger, reporter }: Site,
) {
  if (!agents?.length && !enableBuiltinAgents && !existsSync(statePath(root, 'agents'))) return {};
  const { createBackgroundStore, loadAgentDefinitions } = await import('@reins/subagents');
  return {
    agents: agents ?? (await loadAgentDefinitions({ root, logger: reporter })),
    bgStore:
      bgStore === undefined
        ? createBackgroundStore({ path: statePath(root, 'background_tasks.json'), logger })
        : bgStore,
  };
}

async function discoverShell(
  { shell, sandboxPolicy }: CreateAgentOptions,
  { root, home }: Site,
  path: string | undefined,
) {
  const { loadSandboxPolicy, localShell } = await import('@reins/capabilities');
  return {
    shell: shell ?? localShell({ path }),
    sandboxPolicy: sandboxPolicy === undefined ? await loadSandboxPolicy({ home, root }) : sandboxPolicy,
  };
}

async function discoverMemory({ root, home, logger, reporter, own }: Site) {
  const { createMemoryManager, sqliteMemoryStore } = await import('@reins/memory');
  const open = async (folder: string, otherwise: string) => {
    const store = own(sqliteMemoryStore(statePath(folder, 'memory.db')));
    return store.check().then(
      () => store,
      (error) => void reporter.warn(`${errorMessage(error)} ${otherwise}`),
    );
  };
  const project = await open(root, "The project's memory lasts only for this session.");
  const user = root === home ? undefined : await open(home, "The user's records go to the project's memory.");
  return createMemoryManager({ project, user, logger });
}
