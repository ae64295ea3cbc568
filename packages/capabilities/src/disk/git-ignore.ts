import { dirname, join, relative } from 'node:path';
import type { Ignore } from 'ignore';
import { withTimeLimit } from '../limits.ts';
import { isInside, slashed } from '../paths.ts';
import type { FileSystem } from '../ports/file-system.ts';

const LONGEST_RULES_BYTES = 256 * 1024;

/** Picks the paths that git ignores. The path of a folder ends in a slash. */
export type IgnoredAmong = (paths: string[]) => Promise<Set<string>>;

/** The rules that hold in one folder, innermost file first. `all` is for a folder that is itself ignored. */
type Rules = { folder: string; patterns: Ignore }[] | 'all';

/** Reads the ignore files that bear on the paths under `top`. They only order results, so one that fails is passed over. */
export async function gitIgnored(filesystem: FileSystem, top: string, root: string): Promise<IgnoredAmong> {
  const { default: ignore } = await import('ignore');
  const base = (await repositoryOf(filesystem, top)) ?? (isInside(root, top) ? root : top);
  const known = new Map<string, Rules>();

  const textOf = (path: string) =>
    filesystem.read(path, { offset: 0, length: LONGEST_RULES_BYTES }).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => '',
    );

  async function readRules(folder: string): Promise<Rules> {
    if (!isInside(base, folder)) return [];
    const outer = folder === base ? [] : await rulesIn(dirname(folder));
    if (outer === 'all' || matching(outer, [`${folder}/`]).length) return 'all';
    const local = folder === base ? await textOf(join(base, '.git/info/exclude')) : '';
    const text = `${local}\n${await textOf(join(folder, '.gitignore'))}`;
    if (!text.trim()) return outer;
    return [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...outer];
  }

  async function rulesIn(folder: string): Promise<Rules> {
    const rules = known.get(folder) ?? (await readRules(folder));
    known.set(folder, rules);
    return rules;
  }

  return async (paths) => {
    const ignored = new Set<string>();
    for (const [folder, inFolder] of Map.groupBy(paths, (path) => dirname(path))) {
      for (const path of matching(await rulesIn(folder), inFolder)) ignored.add(path);
    }
    return ignored;
  };
}

function matching(rules: Rules, paths: string[]): string[] {
  if (rules === 'all') return paths;
  if (!rules.length) return [];
  const isIgnored = (path: string) => {
    for (const { folder, patterns } of rules) {
      const { ignored, unignored } = patterns.test(slashed(relative(folder, path)) + (path.endsWith('/') ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  };
  return withTimeLimit('A pattern in .gitignore', () => paths.filter(isIgnored));
}

async function repositoryOf(filesystem: FileSystem, folder: string): Promise<string | undefined> {
  if (await filesystem.stat(join(folder, '.git')).catch(() => undefined)) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(filesystem, dirname(folder));
}
