import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type AgentOptions, type Authorize, type Command, ConfigError } from '@reins/core';

/** The parts of a project that the terminal adapts. */
type ProjectParts = Pick<AgentOptions, 'tools' | 'authorize' | 'commands' | 'askUnlessAllowed'> & {
  /** The built-in tools that the project opts in to. */
  builtins?: boolean | readonly string[];
};

/** Gives the real path of a folder, or throws a `ConfigError` if there is no such folder. */
export async function resolveFolder(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) throw new ConfigError(`${resolve(path)} is not a folder. Check the path.`);
  return realpath(path);
}

/** What `localProject` sets in a project. */
interface LocalParts<Project> {
  /** The project's own `authorize`, or one that refuses every write. A project that relies on its policy gets none. */
  authorize: Project extends { askUnlessAllowed: true } ? Authorize | undefined : Authorize;
  /** The project's commands, which now refuse arguments. */
  commands: Command[];
  /** The built-in tools that the project opts in to. The default is none. */
  builtins: boolean | readonly string[];
}

/**
 * Adapts a project to the terminal. A yes typed there is no business authorisation, so a project with neither
 * `authorize` nor a policy gets an `authorize` that refuses every write. Its commands take no arguments, and the model
 * sees only its tools unless it opts in to the built-in ones.
 */
export function localProject<Project extends ProjectParts>(
  project: Project,
  warn?: (message: string) => void,
): Project & LocalParts<Project> {
  const { tools = [], commands = [], builtins = false } = project;
  const authorize = project.authorize ?? (project.askUnlessAllowed ? undefined : refuseWrites);
  if (authorize === refuseWrites && (builtins || tools.some(({ sideEffect }) => sideEffect))) {
    warn?.('The project has no authorize function and no policy, so every write is refused.');
  }
  return { ...project, authorize, commands: commands.map(localCommand), builtins } as Project & LocalParts<Project>;
}

const refuseWrites: Authorize = ({ sideEffect, needsApproval }) => {
  if (sideEffect) return false;
  return needsApproval ? 'ask' : true;
};

function localCommand(command: Command): Command {
  const { name, description, readOnly } = command;
  return {
    name,
    description,
    readOnly,
    async run(args, session) {
      if (args) throw new Error(`/${name} takes no arguments. Type it on its own.`);
      const text = await command.run(args, session);
      if (typeof text !== 'string')
        throw new Error(`/${name} ran, but returned no text. Make its run function return a string.`);
      return text;
    },
  };
}
