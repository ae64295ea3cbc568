import { basename, dirname, join } from 'node:path';
import type { ToolContext } from '@reins/core';
import { isInside } from '../paths.ts';
import type { Workspace } from '../workspace.ts';

const MOST_OFFERED = 3;
const MOST_TYPOS = 2;
const CHARACTERS_FOR_A_TYPO = 5;
const HARD_TO_SEE = /[^\S ]|[\p{Cf}\p{M}\u2010-\u2015\u2018-\u201f]/gu;

/** The same for two names that a person would type alike. */
function asTyped(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{Cf}\p{M}]/gu, '')
    .replace(/[\u2010-\u2015]/g, '-')
    .replace(/[\u2018-\u201f"]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

function withCodePoints(name: string): string {
  const codes = [...new Set(name.match(HARD_TO_SEE))].map(
    (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`,
  );
  return codes.length ? `${name} (written with ${codes.join(' and ')})` : name;
}

/** A sentence, with a space before it, that offers names near a real path that is missing. It is empty if there are none. */
export async function offerNearNames(workspace: Workspace, missing: string, context: ToolContext): Promise<string> {
  const { distance } = await import('fastest-levenshtein');
  const [{ filesystem }, root] = [workspace, await workspace.root()];

  async function near(path: string): Promise<string[]> {
    if (dirname(path) === path || (await filesystem.stat(path))) return [path];
    const wanted = asTyped(basename(path));
    const found: { path: string; typos: number }[] = [];
    for (const folder of await near(dirname(path))) {
      // Outside the working directory, leave was given for one name, and not for a look at its neighbours.
      const allowed = isInside(root, folder) ? Math.min(MOST_TYPOS, wanted.length / CHARACTERS_FOR_A_TYPO) : 0;
      for (const { name } of await filesystem.list(folder)) {
        const typos = distance(wanted, asTyped(name));
        if (typos <= allowed) found.push({ path: join(folder, name), typos });
      }
    }
    return found
      .sort((left, right) => left.typos - right.typos)
      .slice(0, MOST_OFFERED)
      .map((candidate) => candidate.path);
  }

  const names: string[] = [];
  for (const path of await near(missing).catch(() => [])) {
    if ((await workspace.readVerdict(path, context)).action !== 'deny')
      names.push(withCodePoints(await workspace.nameOf(path)));
  }
  return names.length ? ` Did you mean ${names.join(' or ')}?` : '';
}
