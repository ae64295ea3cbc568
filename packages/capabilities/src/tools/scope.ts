import { resolve } from 'node:path';
import { type ToolContext, ToolError } from '@reins/core';
import { CONTENT_ROOM } from '../limits.ts';
import { isInside, slashed } from '../paths.ts';
import type { FileInfo } from '../ports/file-system.ts';
import type { Workspace } from '../workspace.ts';
import { offerNearNames } from './near-names.ts';

/** The place that a listing or a search starts from. An empty virtual disk may not have the working directory yet. */
export async function startingPoint(workspace: Workspace, name: string, context: ToolContext) {
  const path = await workspace.readable(name, context);
  const kind: FileInfo['kind'] | undefined = (await workspace.filesystem.stat(path))?.kind;
  if (!kind && path !== (await workspace.root()))
    throw new ToolError(`${name} does not exist.${await offerNearNames(workspace, path, context)}`);
  return { path, kind };
}

/** Models often write a glob in full. It can only pick among the files under `top`, which is what the gate judged. */
export async function relativeGlob(workspace: Workspace, glob: string, top: string): Promise<string> {
  const prefix = (await workspace.spellingsOf(top)).find((folder) => glob.startsWith(`${slashed(folder)}/`));
  const relative = prefix ? glob.slice(prefix.length + 1) : glob;
  if (isInside(top, resolve(top, relative))) return relative;
  throw new ToolError(
    `${glob} leads out of the folder. Name the folder in directory, and keep the glob relative to it.`,
  );
}

/** Rows up to a count and a size, with a note when there are more. */
export function capped(rows: string[], most: number, advice: string): string {
  let room = CONTENT_ROOM;
  const shown = rows.slice(0, most).filter((row) => {
    room -= row.length + 1;
    return room >= 0;
  });
  return [
    ...shown,
    ...(shown.length < rows.length ? [`[Only the first ${shown.length} are shown. ${advice}]`] : []),
  ].join('\n');
}
