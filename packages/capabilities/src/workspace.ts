import { relative, resolve } from 'node:path';
import { errorMessage, type PermissionDecision, type ToolContext, ToolError } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { meaningOf } from './disk/errors.ts';
import { isInside, slashed } from './paths.ts';
import type { FileSystem } from './ports/file-system.ts';

/** The working directory as the tools see it. Every path from the model becomes a real path here, or is refused. */
export class Workspace {
  readonly filesystem: FileSystem;
  readonly home: string | undefined;
  readonly #root: string;
  #realRoot: string | undefined;

  constructor(root: string, filesystem: FileSystem, home: string | undefined) {
    this.#root = root;
    this.filesystem = filesystem;
    this.home = home;
  }

  /** Resolved once, so that replacing the folder with a symlink later does not move the boundary. */
  async root(): Promise<string> {
    this.#realRoot ??= await this.filesystem.realPath(this.#root);
    return this.#realRoot;
  }

  /** For writes and the shell's directory, which no rule or approval lets out. */
  inside(path: string): Promise<string> {
    return this.#locate(path, false);
  }

  readable(path: string, { allowedBy }: ToolContext): Promise<string> {
    return this.#locate(path, allowedBy === 'engine' || allowedBy === 'approval');
  }

  /** A real path as the model should write it. */
  async nameOf(path: string): Promise<string> {
    const root = await this.root();
    return isInside(root, path) ? slashed(relative(root, path)) || '.' : path;
  }

  /** A real path, and the same through the working directory as the model was told it, which may be a symlink. */
  async spellingsOf(path: string): Promise<string[]> {
    return [path, resolve(this.#root, await this.nameOf(path))];
  }

  /** What the gate would say to `read_file` on a real path. */
  async readVerdict(path: string, context: ToolContext): Promise<PermissionDecision> {
    context.signal.throwIfAborted();
    return context.check({ name: TOOL_NAMES.readFile, arguments: { file_path: await this.nameOf(path) } });
  }

  async #locate(path: string, mayLeave: boolean): Promise<string> {
    if (path.includes('\0')) throw new ToolError('A path cannot hold a NUL character.');
    if (/^~(?:\/|$)/.test(path))
      throw new ToolError(`${path}: "~" is not expanded. Give a relative or an absolute path.`);
    const [root, real] = await withToolErrors(`Cannot resolve ${path}`, () =>
      Promise.all([this.root(), this.filesystem.realPath(resolve(this.#root, path))]),
    );
    if (!mayLeave && !isInside(root, real)) throw new ToolError(`${path} is outside the working directory, ${root}.`);
    return real;
  }
}

/** For work that changes nothing: whatever goes wrong in it is a known outcome. */
export async function withToolErrors<Result>(failure: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof ToolError) throw cause;
    throw new ToolError(`${failure}: ${meaningOf(cause) ?? errorMessage(cause).replace(/\.$/, '')}.`, { cause });
  }
}

/** Like `withToolErrors`, but a cancel or a timeout is left for the loop to name. */
export function withReadErrors<Result>(
  failure: string,
  { signal }: ToolContext,
  work: () => Promise<Result>,
): Promise<Result> {
  return withToolErrors(failure, work).catch((error) => {
    signal.throwIfAborted();
    throw error;
  });
}
