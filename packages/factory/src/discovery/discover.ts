import { errorMessage } from '@reins/core';
import type { Environment } from '@reins/node-kit';
import type { PermissionConfig, PermissionRule } from '@reins/permissions';
import { checkOptions } from '../check-options.ts';
import type { CreateAgentOptions, EnvironmentOptions, ModelOptions, ProviderOptions } from '../options.ts';
import { type Places, placesOf, statePath } from '../site.ts';
import { discoverModel, discoverProviders } from './model.ts';
import { readProjectSettings, type Warn } from './project-settings.ts';
import { fromSettingsFile, type Setting, SettingList } from './setting-list.ts';
import { isFile, nearestEnvFile, Variables } from './variables.ts';

export interface DiscoveredSettings {
  /** Each effective setting and where it came from. Safe to show. */
  settings: Setting[];
  rules: PermissionRule[];
  warnings: string[];
  modelConfigured: boolean;
  /** The required model variables that are not set. */
  missing: string[];
  /** The project's files that count only when it is trusted. */
  projectFiles: string[];
  /** For `createLlmClient`. It holds the key. */
  modelOptions: Partial<ModelOptions> & { env: Environment };
  /** For `setProvider`, by name. They hold keys. */
  providers: Record<string, ProviderOptions>;
}

interface Discovery extends DiscoveredSettings {
  options: Partial<CreateAgentOptions>;
  shellPath: string | undefined;
}

/** What `buildFromEnvironment` would find. It needs no key, starts nothing and writes nothing. */
export async function discoverSettings(options: EnvironmentOptions): Promise<DiscoveredSettings> {
  checkOptions(options, 'discovery');
  const { options: _, shellPath, ...found } = await discover(options, placesOf(options));
  return found;
}

export async function discover(overrides: EnvironmentOptions, places: Places): Promise<Discovery> {
  const { root } = places;
  const { trustProject = true, envFile = true } = overrides;
  const warnings: string[] = [];
  const warn: Warn = (message) => void warnings.push(message);
  const list = new SettingList();

  const file = await readProjectSettings(root, warn);
  const envPath = envFile ? await nearestEnvFile(root) : undefined;
  const variables = await Variables.load(places.env, trustProject ? envPath : undefined, warn);
  const model = overrides.llmClient
    ? { options: {}, missing: [] }
    : discoverModel({ overrides, variables, file, list, warn });
  const permissions = await readPermissions(overrides, places, warn);
  const maxSessionTokens = list.pick('maxSessionTokens', overrides.limits?.maxSessionTokens, () =>
    fromSettingsFile(file.max_session_tokens),
  );
  const options: Discovery['options'] = {
    ...model.options,
    env: variables.all,
    limits: { ...overrides.limits, maxSessionTokens },
    maxContextTokens: list.pick(
      'maxContextTokens',
      overrides.maxContextTokens,
      () => variables.number('REINS_CONTEXT_TOKENS', 'whole') ?? fromSettingsFile(file.context_window),
      '200000',
    ),
    permissionMode: list.pick(
      'permissionMode',
      overrides.permissionMode,
      () => fromSettingsFile(trustProject ? file.mode : undefined),
      'workspace-write',
    ),
    enableBuiltinAgents: list.pick(
      'enableBuiltinAgents',
      overrides.enableBuiltinAgents,
      () => fromSettingsFile(file.agents?.enable_builtin),
      'false',
    ),
    allowCidrs: list.pick('allowCidrs', overrides.allowCidrs, () => {
      const found = variables.text('REINS_WEB_FETCH_ALLOW_CIDRS');
      return found && { ...found, value: found.value.split(/[\s,]+/).filter(Boolean) };
    }),
    replayConfig: overrides.replayConfig === undefined ? file.replay : overrides.replayConfig,
  };
  list.pick(
    'replay',
    overrides.replayConfig === null ? false : overrides.replayConfig?.enabled,
    () => fromSettingsFile(file.replay.enabled || undefined),
    'false',
  );

  const mcpPath = statePath(root, 'mcp.json');
  const hasOwnMcpFile = root !== places.home && (await isFile(mcpPath));
  return {
    options,
    shellPath: permissions.shell?.path,
    settings: list.settings,
    rules: [...permissions.rules, ...(overrides.extraRules ?? [])],
    warnings,
    modelConfigured: !model.missing.length,
    missing: model.missing,
    projectFiles: [envPath, hasOwnMcpFile && mcpPath, file.mode && statePath(root, 'settings.json')].filter(
      (path) => typeof path === 'string',
    ),
    modelOptions: { ...model.options, env: variables.all },
    providers: discoverProviders(variables),
  };
}

async function readPermissions(
  { permissionEngine }: EnvironmentOptions,
  { root, home }: Places,
  warn: Warn,
): Promise<PermissionConfig> {
  const projectFile = statePath(root, 'permissions.json');
  if (root !== home && (await isFile(projectFile))) {
    warn(
      `${projectFile} is never loaded, since a project cannot grant itself anything. Rules go in ~/.reins/permissions.json.`,
    );
  }
  const { loadPermissionConfig } = await import('@reins/permissions');
  if (!permissionEngine) return loadPermissionConfig(home);
  // The host's engine replaces the rules, so only the file's choice of shell is left to use.
  const config = await loadPermissionConfig(home).catch((error) => warn(`${errorMessage(error)} It was ignored.`));
  return { rules: [], shell: config?.shell };
}
