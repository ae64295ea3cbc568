import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ConfigError, type LlmClient, type Transport } from '@reins/core';
import {
  type BuildProject,
  buildFromEnvironment,
  type DiscoveredSettings,
  discoverSettings,
  type EnvironmentOptions,
  openProject,
} from '@reins/factory';
import {
  isFolderTrusted,
  localProject,
  type OpenedAgent,
  type OpenRequest,
  parsePermissionMode,
  type RunSpec,
} from '@reins/terminal';
import type { Arguments } from './arguments.ts';
import { howToConfigure } from './help.ts';

/** What the user asked for, whichever folder it is applied to. */
export interface Launch {
  flags: Arguments['flags'];
  buildProject?: BuildProject;
  spec?: RunSpec;
}

/** All that is known about a folder before an agent is built in it. */
export interface Setup {
  options: EnvironmentOptions;
  found: DiscoveredSettings;
}

export const localContext = () => ({ user: process.env.USER || process.env.USERNAME || 'local' });

export async function prepare(
  { flags, buildProject, spec }: Launch,
  request: Omit<OpenRequest, 'transport'>,
): Promise<Setup> {
  const { root, warn } = request;
  const mode = flags['permission-mode'];
  const project = buildProject && localProject(await openProject(buildProject, root), warn);
  const options: EnvironmentOptions = {
    workingDirectory: root,
    model: flags.model ?? spec?.model,
    permissionMode: mode === undefined ? spec?.permissionMode : parsePermissionMode(mode, '--permission-mode'),
    instructions: [project?.instructions, spec?.instructions].filter(Boolean).join('\n\n') || undefined,
    extraTools: project?.tools,
    authorize: project?.authorize,
    commands: project?.commands,
    builtins: project?.builtins,
    // The engine checks each rule as it is built.
    extraRules: spec?.rules as EnvironmentOptions['extraRules'],
    limits: { maxIterations: spec?.maxIterations },
    replayConfig: spec?.replay ? { enabled: true } : undefined,
    envFile: !flags['no-env-file'],
    trustProject: false,
    onWarning: warn,
  };
  const untrusted = await discoverSettings(options);
  options.trustProject =
    flags.trust || (await isFolderTrusted({ ...request, home: homedir(), files: untrusted.projectFiles }));
  return { options, found: options.trustProject ? await discoverSettings(options) : untrusted };
}

export function requireModel({ found }: Setup): void {
  if (found.modelConfigured) return;
  throw new ConfigError(`No model is configured. ${howToConfigure(found.missing)}`);
}

const sessionsPath = (root: string) => join(root, '.reins', 'sessions.db');

export async function openSessionStore(root: string) {
  const { sqliteSessionStore } = await import('@reins/sessions');
  return sqliteSessionStore(sessionsPath(root));
}

export async function latestSessionId(root: string): Promise<string> {
  const store = existsSync(sessionsPath(root)) ? await openSessionStore(root) : undefined;
  const sessions = (await store?.list().finally(() => store.close())) ?? [];
  const [latest] = sessions.sort((a, b) => b.updatedAt - a.updatedAt);
  if (!latest) throw new ConfigError(`No conversation has been kept in ${root}. Start one with --keep.`);
  return latest.sessionId;
}

export async function openAgent(
  { flags, spec }: Launch,
  setup: Setup,
  overrides: Partial<EnvironmentOptions>,
): Promise<OpenedAgent> {
  requireModel(setup);
  const { options, found } = setup;
  const sessionStore = flags.keep || flags.continue ? await openSessionStore(options.workingDirectory) : undefined;
  const agent = await buildFromEnvironment({ ...options, ...overrides, sessionStore }).catch((error) => {
    sessionStore?.close();
    throw error;
  });
  try {
    await activateSkills(agent, spec?.skills ?? []);
    const recording = spec?.replay && agent.startReplay();
    if (recording) options.onWarning?.(`Recording to ${recording}`);
  } catch (error) {
    await agent.close().finally(() => sessionStore?.close());
    throw error;
  }
  return {
    agent,
    close: () => sessionStore?.close(),
    models: {
      providers: Object.entries(found.providers).map(([name, { model }]) => ({ name, model })),
      setModel: (model) => agent.setModel(model),
      setProvider: (name) => agent.setProvider({ ...found.providers[name] }),
    },
  };
}

/** The agent as it would be, for looking at: it needs no key, and records nothing. */
export function openForInspection({ options }: Setup, parts: { llmClient: LlmClient; transport?: Transport }) {
  return buildFromEnvironment({ ...options, ...parts, model: undefined, ledger: false, replayConfig: null });
}

export async function activateSkills(agent: OpenedAgent['agent'], names: readonly string[]): Promise<void> {
  const skills = agent.commands.find(({ name }) => name === 'skills');
  for (const name of names) {
    if (!skills)
      throw new ConfigError(`The spec names the skill ${name}, but the project's builtins leave skills out.`);
    await skills.run(`activate ${name}`).catch((cause) => {
      throw new ConfigError(`The spec's skills: ${cause.message}`, { cause });
    });
  }
}
