import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import {
  type Authorize,
  type Awaitable,
  type Command,
  ConfigError,
  errorMessage,
  isRecord,
  type Tool,
  tool,
} from '@reins/core';

/** A team's own assistant. It also spreads into `new Agent({ ...project, llmClient })`. */
export interface Project {
  root: string;
  instructions?: string;
  tools?: readonly Tool[];
  /** Without it, every write is refused. */
  authorize?: Authorize;
  /** They take no arguments, and return text. */
  commands?: readonly Command[];
  /** Adds Reins's own tools: all of them, or those that are named. */
  builtins?: boolean | readonly string[];
}

export type BuildProject = (root: string) => Awaitable<Project>;

type CheckedProject = Project & Required<Pick<Project, 'tools' | 'authorize' | 'commands' | 'builtins'>>;

const PROJECT_KEYS = ['root', 'instructions', 'tools', 'authorize', 'commands', 'builtins'];
const COMMAND_NAME = /^[a-z][a-z0-9_-]{0,31}$/;

/** The real path of a folder that exists. */
export async function resolveFolder(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) throw new ConfigError(`${resolve(path)} is not a folder. Check the path.`);
  return realpath(path);
}

/** Builds the project for a folder and checks it. One without `authorize` gets one that refuses every write. */
export async function openProject(
  build: BuildProject,
  root: string,
  warn?: (message: string) => void,
): Promise<CheckedProject> {
  let project: Project;
  try {
    project = await build(root);
  } catch (cause) {
    if (cause instanceof ConfigError) throw cause;
    throw new ConfigError(`buildProject failed: ${errorMessage(cause)}`, { cause });
  }
  checkShape(project);
  if ((await resolveFolder(project.root)) !== (await resolveFolder(root))) {
    throw new ConfigError(
      `The project's root is ${project.root}, but the chosen folder is ${root}. They must be the same.`,
    );
  }
  const { instructions, tools = [], authorize = refuseWrites, commands = [], builtins = false } = project;
  requireUnique(
    'tools',
    tools.map((definition) => tool(definition).name),
  );
  const localCommands = commands.map(localCommand);
  requireUnique(
    'commands',
    localCommands.map(({ name }) => name),
  );
  if (!project.authorize && (builtins || tools.some(({ sideEffect }) => sideEffect))) {
    warn?.('The project has no authorize function, so every write is refused.');
  }
  return { root, instructions, tools, authorize, commands: localCommands, builtins };
}

const refuseWrites: Authorize = ({ sideEffect, needsApproval }) => {
  if (sideEffect) return false;
  return needsApproval ? 'ask' : true;
};

function checkShape(project: unknown): void {
  if (!isRecord(project)) throw new ConfigError(`A project is an object with the keys ${PROJECT_KEYS.join(', ')}.`);
  const unknown = Object.keys(project).find((key) => !PROJECT_KEYS.includes(key));
  if (unknown) throw new ConfigError(`A project has no key "${unknown}". Its keys are ${PROJECT_KEYS.join(', ')}.`);
  const { root, instructions = '', tools = [], authorize = refuseWrites, commands = [], builtins = false } = project;
  const faults = [
    typeof root !== 'string' && 'root must be the path of its folder',
    typeof instructions !== 'string' && 'instructions must be text',
    !Array.isArray(tools) && 'tools must be an array',
    typeof authorize !== 'function' && 'authorize must be a function',
    !Array.isArray(commands) && 'commands must be an array of { name, description, run }',
    typeof builtins !== 'boolean' &&
      !Array.isArray(builtins) &&
      'builtins must be true, false or an array of tool names',
  ].filter(Boolean);
  if (faults.length) throw new ConfigError(`The project's ${faults.join(', and its ')}.`);
}

function requireUnique(kind: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new ConfigError(`The project has two ${kind} named ${repeated}. Rename one.`);
}

function localCommand(command: Command): Command {
  const name: unknown = command?.name;
  if (typeof name !== 'string' || !COMMAND_NAME.test(name)) {
    throw new ConfigError(
      `${JSON.stringify(name)} is not a command name: use a lower-case letter, then up to 31 of those, digits, - and _.`,
    );
  }
  if (typeof command.run !== 'function') throw new ConfigError(`The command /${name} needs a run function.`);
  return {
    name,
    description: command.description,
    readOnly: command.readOnly,
    async run(args, session) {
      if (args) throw new Error(`/${name} takes no arguments. Type it on its own.`);
      const text = await command.run(args, session);
      if (typeof text !== 'string')
        throw new Error(`/${name} ran, but returned no text. Make its run function return a string.`);
      return text;
    },
  };
}
