import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AgentOptions, type Awaitable, ConfigError, errorMessage, isRecord, type Untyped } from '@reins/core';

/** What a plugin's `buildProject(root)` returns. It also spreads into `new Agent()`. */
export interface Project<Context = Untyped>
  extends Pick<AgentOptions<Context>, 'instructions' | 'tools' | 'authorize' | 'commands'> {
  root: string;
  /** `true` adds all of Reins's own tools, and a list those that it names. By default there are none. */
  builtins?: boolean | readonly string[];
}

export type BuildProject = (root: string) => Awaitable<Project>;

const KEYS = ['root', 'instructions', 'tools', 'authorize', 'commands', 'builtins'];

/** Runs the module at `file`, so it must be one that the user named. Gives its `buildProject`. */
export async function loadPlugin(file: string): Promise<BuildProject> {
  if (!existsSync(file)) throw new ConfigError(`The plugin ${resolve(file)} does not exist.`);
  const { buildProject } = await import(pathToFileURL(file).href).catch((cause) => {
    throw new ConfigError(`The plugin ${file} cannot be loaded: ${errorMessage(cause)}`, { cause });
  });
  if (typeof buildProject === 'function') return buildProject;
  throw new ConfigError(`The plugin ${file} must export a function buildProject(root).`);
}

/** Builds the project for a folder, and checks its shape. The agent checks the names of its tools and commands. */
export async function openProject(build: BuildProject, root: string): Promise<Project> {
  let project: Project;
  try {
    project = await build(root);
  } catch (cause) {
    if (cause instanceof ConfigError) throw cause;
    throw new ConfigError(`buildProject failed: ${errorMessage(cause)}`, { cause });
  }
  checkShape(project);
  const [theirs, ours] = await Promise.all([project.root, root].map((path) => realpath(path).catch(() => path)));
  if (theirs === ours) return project;
  throw new ConfigError(
    `The project's root is ${project.root}, but the chosen folder is ${root}. They must be the same.`,
  );
}

const isListWith = (method: string, list: unknown) =>
  Array.isArray(list) && list.every((item) => typeof item?.[method] === 'function');

function checkShape(project: unknown): void {
  if (!isRecord(project)) throw new ConfigError(`A project is an object with the keys ${KEYS.join(', ')}.`);
  // A misspelt `authorize` would otherwise leave the tools with no policy.
  const unknown = Object.keys(project).find((key) => !KEYS.includes(key));
  if (unknown) throw new ConfigError(`A project has no key "${unknown}". Its keys are ${KEYS.join(', ')}.`);
  const { root, instructions = '', tools = [], authorize, commands = [], builtins = false } = project;
  const faults = [
    typeof root !== 'string' && 'root must be the path of its folder',
    typeof instructions !== 'string' && 'instructions must be text',
    !isListWith('execute', tools) && 'tools must be an array of { name, description, parameters, execute }',
    authorize !== undefined && typeof authorize !== 'function' && 'authorize must be a function',
    !isListWith('run', commands) && 'commands must be an array of { name, description, run }',
    typeof builtins !== 'boolean' &&
      !Array.isArray(builtins) &&
      'builtins must be true, false or an array of tool names',
  ].filter(Boolean);
  if (faults.length) throw new ConfigError(`The project's ${faults.join(', and its ')}.`);
}
