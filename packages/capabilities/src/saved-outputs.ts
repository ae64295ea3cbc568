import { join } from 'node:path';
import { type ExtensionSession, errorMessage, headOf, redact, type ToolResult, tailOf, textOf } from '@reins/core';
import { STATE_GITIGNORE } from '@reins/node-kit';
import { ignoreMissing } from './disk/errors.ts';
import { LONGEST_RESULT } from './limits.ts';
import type { Workspace } from './workspace.ts';

const FOLDER = '.reins/tool-outputs';
const SAVED_NAME = /_\d+_[0-9a-f]{6}\.txt$/;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const SHOWN_HEAD = 8000;

export function isSavedOutput(name: string): boolean {
  return name.startsWith(`${FOLDER}/`) && SAVED_NAME.test(name);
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
    const path = await this.save(toolName, text, session);
    const [head, tail] = [headOf(text, SHOWN_HEAD), tailOf(text, LONGEST_RESULT - SHOWN_HEAD)];
    const notice = `${text.length - head.length - tail.length} characters left out. The whole result is in ${path}`;
    const images = result.content.filter((part) => part.type !== 'text');
    return { ...result, content: [{ type: 'text', text: `${head}\n[… ${notice} …]\n${tail}` }, ...images] };
  }

  /** Resolves to the new file's path. */
  async save(toolName: string, text: string, session: ExtensionSession): Promise<string> {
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
    await this.rewrite(path, text);
    return path;
  }

  async rewrite(path: string, text: string): Promise<void> {
    await this.#workspace.filesystem.write(await this.#workspace.inside(path), redact(text), { private: true });
  }

  async #prune(folder: string): Promise<void> {
    const { filesystem } = this.#workspace;
    for (const { name, kind } of (await filesystem.list(folder).catch(ignoreMissing)) ?? []) {
      const info = kind === 'file' && SAVED_NAME.test(name) && (await filesystem.stat(join(folder, name)));
      if (info && Date.now() - info.modifiedAt > KEPT_MS) await filesystem.remove(join(folder, name));
    }
  }
}
