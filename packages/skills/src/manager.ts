import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ConfigError, checkOptionNames, errorMessage, type Logger, ReinsError, silentLogger } from '@reins/core';
import { isMissing } from '@reins/node-kit';
import { readSkillFile, type SkillFile } from './skill-file.ts';
import { isNamed, readDisabled, writeDisabled } from './skills-config.ts';

export interface Skill extends SkillFile {
  directory: string;
  source: 'bundled' | 'user' | 'project';
  enabled: boolean;
}

export interface SkillCatalogue {
  /** By name, disabled ones too. */
  skills: readonly Skill[];
  /** What was skipped, each naming the file and the fault. */
  problems: readonly string[];
}

export interface SkillManager {
  /** Empty until the first load. */
  readonly catalogue: SkillCatalogue;
  /** Reads the folders, the first time. */
  load(): Promise<SkillCatalogue>;
  reload(): Promise<SkillCatalogue>;
  /** Writes `.reins/skills_config.json`. */
  setEnabled(name: string, enabled: boolean): Promise<void>;
}

export interface SkillManagerOptions {
  /** The working directory. Without it there are no project skills, and none can be disabled. */
  root?: string;
  /** The user's home folder. Without it there are no user skills. */
  home?: string;
  /** Whether the skills that come with this package are offered. Defaults to true. */
  bundled?: boolean;
  logger?: Logger;
}

type Root = [source: Skill['source'], folder: string];

/** In rising precedence. */
function rootsOf({ root, home, bundled = true }: SkillManagerOptions): Root[] {
  const roots: Root[] = [];
  // One level up from both src/ and dist/.
  if (bundled) roots.push(['bundled', fileURLToPath(new URL('../bundled', import.meta.url))]);
  if (home && resolve(home) !== (root && resolve(root))) roots.push(['user', resolve(home, '.reins/skills')]);
  if (root) roots.push(['project', resolve(root, '.reins/skills')], ['project', resolve(root, 'skills')]);
  return roots;
}

async function discover(roots: readonly Root[], configPath: string | undefined): Promise<SkillCatalogue> {
  const problems: string[] = [];
  const skip = (error: unknown) => void problems.push(errorMessage(error));
  const disabled = (configPath && (await readDisabled(configPath).catch(skip))) || [];
  const skills = new Map<string, Skill>();
  for (const [source, folder] of roots) {
    const entries = await readdir(folder).catch((error) => (isMissing(error) ? [] : skip(error)));
    const owners = new Map<string, string>();
    for (const entry of entries?.sort() ?? []) {
      const directory = join(folder, entry);
      const file = await readSkillFile(join(directory, 'SKILL.md')).catch(skip);
      if (!file) continue;
      const owner = owners.get(file.name);
      if (owner) {
        problems.push(`${directory} has the name "${file.name}", which ${owner} has already.`);
        continue;
      }
      owners.set(file.name, directory);
      skills.set(file.name, { ...file, directory, source, enabled: !disabled.some(isNamed(file.name)) });
    }
  }
  return { skills: [...skills.values()].sort((left, right) => (left.name < right.name ? -1 : 1)), problems };
}

/** Touches no file until it is loaded. Many agents can share one. */
export function createSkillManager(options: SkillManagerOptions = {}): SkillManager {
  checkOptionNames('createSkillManager', options, ['root', 'home', 'bundled', 'logger']);
  const { root, logger = silentLogger } = options;
  const roots = rootsOf(options);
  const configPath = root && resolve(root, '.reins/skills_config.json');
  let catalogue: SkillCatalogue = { skills: [], problems: [] };
  let isLoaded = false;
  let queue: Promise<unknown> = Promise.resolve();

  /** One change at a time, so that none is lost to another that read the file before it. */
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  async function read(): Promise<SkillCatalogue> {
    catalogue = await discover(roots, configPath);
    isLoaded = true;
    for (const problem of catalogue.problems) logger.warn(`Skipped: ${problem}`);
    return catalogue;
  }

  const loaded = async () => (isLoaded ? catalogue : read());

  return {
    get catalogue() {
      return catalogue;
    },
    load: () => inTurn(loaded),
    reload: () => inTurn(read),
    setEnabled: (name, enabled) =>
      inTurn(async () => {
        const { skills, problems } = await loaded();
        if (!skills.some((skill) => skill.name === name)) {
          throw new ReinsError('unknown_skill', `No skill is named ${JSON.stringify(name)}.`);
        }
        if (!configPath) throw new ConfigError('A skill manager needs a root to enable or disable skills.');
        await writeDisabled(configPath, name, !enabled);
        catalogue = { problems, skills: skills.map((skill) => (skill.name === name ? { ...skill, enabled } : skill)) };
      }),
  };
}
