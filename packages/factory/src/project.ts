import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AgentOptions, ConfigError, errorMessage, isRecord, type Untyped } from '@reins/core';

/** What a plugin's `buildProject(root)` returns. It also spreads into `new Agent()`. */
export interface Project<Context = Untyped>
  extends Pick<AgentOptions<Context>, 'instructions' | 'tools' | 'authorize' | 'commands'> {
  root: string;
  /** `true` adds all of Reins's own tools, and a list those that it names. By default there are none. */
  builtins?: boolean | readonly string[];
}

/** Runs the module at `file`, so it must be one that the user named. */
export async function loadPlugin(file: string, root: string): Promise<Project> {
  let project: unknown;
  try {
    const { buildProject } = await import(pathToFileURL(resolve(file)).href);
    if (typeof buildProject !== 'function') throw new Error('it must export a function buildProject(root).');
    project = await buildProject(root);
  } catch (cause) {
    throw new ConfigError(`The plugin ${file} failed: ${errorMessage(cause)}`, { cause });
  }
  if (!isRecord(project) || typeof project.root !== 'string') {
    throw new ConfigError(
      `The plugin ${file} must return { root, instructions, tools, authorize, commands, builtins }.`,
    );
  }
  const [theirs, ours] = await Promise.all(
    [project.root, root].map((path) => realpath(path).catch(() => resolve(path))),
  );
  if (theirs !== ours)
    throw new ConfigError(`The plugin ${file} returned the root ${project.root}, but the project is ${root}.`);
  return project as unknown as Project;
}
