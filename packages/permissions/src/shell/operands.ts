import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { PermissionDecision } from '@reins/core';
import { DECISION_SOURCES, pathWithin, TOOL_NAMES } from '@reins/node-kit';
import { byPreset, type EngineSettings, quote } from '../decisions.ts';
import { type FileAccess, judgePlace, LIST, READ, rootsOf, rulesOn, WRITE } from '../files.ts';
import { isGuard } from '../rules.ts';
import { LONGEST_PATH, type Place } from '../workspace.ts';
import type { Looks } from './safe-commands.ts';
import type { CommandStep, Folders } from './steps.ts';
import { literalWord, programOf, type Word } from './words.ts';

const MOST_TREE_ENTRIES = 100_000;
// These lead elsewhere in the command's process than in this one, which is where they would be resolved.
const PER_PROCESS = /^\/(?:proc\/(?:thread-)?self|dev\/(?:fd|std(?:in|out|err)))(?:\/|$)/;
const CHANGES_FILES = /^(?:rm|rmdir|unlink|mv|cp|ln|tee|touch|truncate|install|chmod|chown|sed|dd|shred|rsync)$/;

export const SHELL_READ: FileAccess = { ...READ, maybeFolder: true };
export const SHELL_WRITE: FileAccess = { ...WRITE, alsoGuardedAs: TOOL_NAMES.replace, maybeFolder: true };

const isGuarded = (settings: EngineSettings, access: FileAccess) => rulesOn(settings, access).some(isGuard);

/** What cannot be known asks. Where all else is allowed, it asks only if a rule might have held it back. */
function doubt(settings: EngineSettings, access: FileAccess, rule: string, reason: string): PermissionDecision[] {
  const guard = rulesOn(settings, access).find(isGuard);
  if (guard)
    return [
      { action: 'ask', source: DECISION_SOURCES.rule, rule: guard.label, reason: `${reason} A path rule may apply.` },
    ];
  return settings.mode === 'full-access' ? [] : [byPreset('ask', rule, reason)];
}

async function placesOf({ workspace }: EngineSettings, { path }: Word, folders: Folders): Promise<Place[]> {
  if (path === undefined || path.length > LONGEST_PATH) return [];
  const starts = path.startsWith('/') ? ['/'] : folders.filter((folder) => folder !== undefined);
  return (await Promise.all(starts.map((folder) => workspace.locate(path, folder)))).flat();
}

export async function judgePath(settings: EngineSettings, access: FileAccess, word: Word, folders: Folders) {
  const places = await placesOf(settings, word, folders);
  const decisions = await Promise.all(places.map((place) => judgePlace(settings, access, place)));
  const isKnown = word.literal && places.length > 0 && (word.path?.startsWith('/') || !folders.includes(undefined));
  if (isKnown && !places.some(({ written }) => PER_PROCESS.test(written))) return decisions;
  const reason = `Which file ${quote(word.text || 'the input')} names is not known until the command runs.`;
  return [...doubt(settings, access, 'unknown-path', reason), ...decisions];
}

/** Judges what a safe command looks at as if the file tools were reading it. */
export async function judgeLooks(settings: EngineSettings, { words, folders }: CommandStep, { paths, tree }: Looks) {
  const decisions: PermissionDecision[] = [];
  const lists = /^(?:ls|du)$/.test(programOf(words));
  for (const word of paths) {
    decisions.push(...(await judgePath(settings, SHELL_READ, word, folders)));
    if (lists && isGuarded(settings, LIST)) decisions.push(...(await judgePath(settings, LIST, word, folders)));
    if (!tree || decisions.some(({ action }) => action === 'deny')) continue;
    for (const place of await placesOf(settings, word, folders)) {
      decisions.push(...(await judgeTree(settings, place, tree.followsLinks)));
    }
  }
  return decisions;
}

/** Any other program may do anything with its arguments, so one that a path rule guards asks. */
export async function judgeMentions(settings: EngineSettings, { words, folders }: CommandStep) {
  const guards = settings.rules.filter((rule) => isGuard(rule) && rule.args.has(READ.argument));
  const guarded: EngineSettings = { ...settings, mode: 'full-access', rules: guards };
  const accesses = CHANGES_FILES.test(programOf(words)) ? [SHELL_READ, SHELL_WRITE] : [SHELL_READ];
  const decisions: PermissionDecision[] = [];
  for (const access of accesses.filter((access) => isGuarded(guarded, access))) {
    for (const word of words.slice(1)) {
      const value = word.literal && /^(?:[\w-]+=@?|@)(.+)/s.exec(word.text)?.[1];
      for (const place of await placesOf(settings, value ? literalWord(value) : word, folders)) {
        const decision = await judgePlace(guarded, access, place);
        if (decision.source === DECISION_SOURCES.rule) decisions.push({ ...decision, action: 'ask' });
      }
    }
  }
  return decisions;
}

/** A recursive read shows every file under a folder, so it asks unless each of them could be read. */
async function judgeTree(settings: EngineSettings, top: Place, followsLinks: boolean): Promise<PermissionDecision[]> {
  const { workspace } = settings;
  if (settings.mode === 'full-access' && !isGuarded(settings, READ)) return [];
  const subject = quote(top.inside ?? top.real);
  const asking = ({ reason, ...decision }: PermissionDecision): PermissionDecision[] => [
    { ...decision, action: 'ask', reason: `The command reads all of ${subject}. ${reason}` },
  ];
  const tooWide = () => doubt(settings, READ, 'unknown-tree', `The files under ${subject} cannot all be checked.`);
  for (const ruleRoot of rulesOn(settings, READ)
    .filter(isGuard)
    .flatMap((rule) => rootsOf(rule, READ, workspace))) {
    const [place] = await workspace.locate(ruleRoot);
    const decision = pathWithin(top.real, place.real) && (await judgePlace(settings, SHELL_READ, place));
    if (decision && decision.action !== 'allow') return asking(decision);
  }
  if (!workspace.isLocal || top.inside === undefined) return tooWide();
  const folders = new Set([top.real]);
  let seen = 0;
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    seen += entries.length;
    if (seen > MOST_TREE_ENTRIES) return tooWide();
    for (const entry of entries.filter((entry) => followsLinks || !entry.isSymbolicLink())) {
      const path = join(folder, entry.name);
      const place = entry.isSymbolicLink() ? (await workspace.locate(path))[0] : await workspace.placeOfReal(path);
      const decision = await judgePlace(settings, READ, place);
      if (decision.action !== 'allow') return asking(decision);
      if (!entry.isFile()) folders.add(place.real);
    }
  }
  return [];
}
