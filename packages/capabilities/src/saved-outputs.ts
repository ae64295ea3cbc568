import { basename, join } from 'node:path';
import {
  type ExtensionSession,
  errorMessage,
  headOf,
  redact,
  type ToolContext,
  type ToolResult,
  tailOf,
  textOf,
} from '@reins/core';
import { MCP_TOOL_PREFIX, STATE_GITIGNORE } from '@reins/node-kit';
import { ignoreMissing } from './disk/errors.ts';
import { LONGEST_RESULT } from './limits.ts';
import type { FileSystem } from './ports/file-system.ts';
import type { Workspace } from './workspace.ts';

const FOLDER = '.reins/tool-outputs';
const SAVED_NAME = /_\d+_[0-9a-f]{6}\.txt$/;
/** The ending of the file, beside a saved output, that names the untrusted tools whose text it holds. */
const MARK = '.untrusted';
const MARK_VERSION = 1;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const SHOWN_HEAD = 8000;
/** A shorter line could be in two texts by chance. */
const TELLING_LINE = 20;

const toolNameOf = (path: string) => basename(path).replace(SAVED_NAME, '');
/** Earlier releases saved no marks, and of their tools only those of MCP could return enough outside text to be saved. */
const isUntrustedByName = (name: string) =>
  name.startsWith(MCP_TOOL_PREFIX) || /^(?:read|list)_mcp_resource/.test(name);

export function isSavedOutput(name: string): boolean {
  return name.startsWith(`${FOLDER}/`) && SAVED_NAME.test(name);
}

/** The untrusted tools whose text is in the file at a real path. There are none unless it is a saved output. */
async function untrustedIn(filesystem: FileSystem, path: string): Promise<string[]> {
  if (!SAVED_NAME.test(path)) return [];
  const name = toolNameOf(path);
  try {
    const bytes = await filesystem.read(path + MARK).catch(ignoreMissing);
    if (!bytes) return isUntrustedByName(name) ? [name] : [];
    const { version, untrusted } = JSON.parse(new TextDecoder().decode(bytes));
    return version === MARK_VERSION ? untrusted.map(String) : [name];
  } catch {
    // A mark that cannot be read is still a mark.
    return [name];
  }
}

/** Gives a call's result the marks of the file that it quotes. */
export async function passOnMarks(filesystem: FileSystem, path: string, context: ToolContext): Promise<void> {
  const untrusted = await untrustedIn(filesystem, path);
  if (untrusted.length) context.markUntrusted(untrusted);
}

/** Output that is too long to show, kept where `read_file` can reach it. */
export class SavedOutputs {
  readonly #workspace: Workspace;
  readonly #pruned = new WeakSet<ExtensionSession>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Saves a long result, and leaves its two ends and the path in its place. */
  async spill(toolName: string, result: ToolResult, session: ExtensionSession): Promise<ToolResult | undefined> {
    const text = textOf(result.content);
    if (text.length <= LONGEST_RESULT) return undefined;
    const path = await this.save(toolName, text, result.untrusted ?? [], session);
    const [head, tail] = [headOf(text, SHOWN_HEAD), tailOf(text, LONGEST_RESULT - SHOWN_HEAD)];
    const notice = `${text.length - head.length - tail.length} characters left out. The whole result is in ${path}`;
    const images = result.content.filter((part) => part.type !== 'text');
    return {
      ...result,
      isShortened: true,
      content: [{ type: 'text', text: `${head}\n[… ${notice} …]\n${tail}` }, ...images],
    };
  }

  /** Resolves to the new file's path. The text must have passed the session's filters. */
  async save(toolName: string, text: string, untrusted: readonly string[], session: ExtensionSession): Promise<string> {
    const { filesystem } = this.#workspace;
    const [folder, gitignore] = [
      await this.#workspace.inside(FOLDER),
      await this.#workspace.inside('.reins/.gitignore'),
    ];
    if (!(await filesystem.stat(gitignore))) await filesystem.write(gitignore, STATE_GITIGNORE, { private: true });
    if (!this.#pruned.has(session)) {
      this.#pruned.add(session);
      await this.#prune(folder).catch((error) => {
        session.logger.warn('Old tool outputs could not be removed.', { error: errorMessage(error) });
      });
    }
    const path = join(folder, `${toolName}_${Math.floor(Date.now() / 1000)}_${crypto.randomUUID().slice(0, 6)}.txt`);
    // The mark goes first, so that a crash cannot leave the text without it.
    if (untrusted.length || isUntrustedByName(toolName))
      await this.#write(path + MARK, `${JSON.stringify({ version: MARK_VERSION, untrusted })}\n`);
    await this.rewrite(path, text);
    return path;
  }

  rewrite(path: string, text: string): Promise<void> {
    return this.#write(path, redact(text));
  }

  /**
   * The untrusted tools whose saved text a command may have read. What a command opens cannot be seen, so this goes by
   * its traces: it names a file, it may reach all of them, or its output repeats a line of one.
   */
  async untrustedBehind(command: string, output: string): Promise<string[]> {
    const { filesystem } = this.#workspace;
    const folder = await filesystem.realPath(join(await this.#workspace.root(), FOLDER));
    const names = new Set(await this.#namesIn(folder));
    const saved = [...names].filter(
      (name) => SAVED_NAME.test(name) && (names.has(name + MARK) || isUntrustedByName(name)),
    );
    const reachesAll = /\.reins(?!\/tool-outputs\/\w+\.txt)|tool-outputs(?!\/\w+\.txt)/.test(command);
    let printed: Set<string> | undefined;
    const isPrinted = async (path: string) => {
      printed ??= new Set(output.split('\n').map((line) => line.trim()));
      const text = new TextDecoder().decode(await filesystem.read(path).catch(ignoreMissing));
      return text.split('\n').some((line) => line.trim().length >= TELLING_LINE && printed?.has(line.trim()));
    };
    const found = new Set<string>();
    for (const name of saved) {
      const untrusted = await untrustedIn(filesystem, join(folder, name));
      if (untrusted.every((tool) => found.has(tool))) continue;
      if (reachesAll || command.includes(name) || output.includes(name) || (await isPrinted(join(folder, name))))
        for (const tool of untrusted) found.add(tool);
    }
    return [...found];
  }

  async #write(path: string, text: string): Promise<void> {
    await this.#workspace.filesystem.write(await this.#workspace.inside(path), text, { private: true });
  }

  async #namesIn(folder: string): Promise<string[]> {
    const entries = (await this.#workspace.filesystem.list(folder).catch(ignoreMissing)) ?? [];
    return entries.filter(({ kind }) => kind === 'file').map(({ name }) => name);
  }

  async #prune(folder: string): Promise<void> {
    const { filesystem } = this.#workspace;
    const names = new Set(await this.#namesIn(folder));
    for (const name of names) {
      const info = SAVED_NAME.test(name) && (await filesystem.stat(join(folder, name)));
      if (!info || Date.now() - info.modifiedAt <= KEPT_MS) continue;
      await filesystem.remove(join(folder, name));
      if (names.has(name + MARK)) await filesystem.remove(join(folder, name + MARK));
    }
  }
}
