import { basename, dirname, join, resolve } from 'node:path';
import type { PermissionDecision } from '@reins/core';
import { DECISION_SOURCES, pathWithin } from '@reins/node-kit';
import { byFloor, quote } from '../decisions.ts';
import { isBlockDevice } from '../files.ts';
import { LONGEST_PATH, type Workspace } from '../workspace.ts';
import { type Arguments, hasOption, readArguments } from './options.ts';
import type { CommandStep, Folders } from './steps.ts';
import { joinWords, literalWord, programOf, type Word } from './words.ts';

const HARMS = {
  'delete-system': 'delete the root, a system folder or a home folder',
  'overwrite-disk': 'format, partition or overwrite a disk',
  'kill-all': 'end every process',
  shutdown: 'shut down or restart the machine',
};

type Harm = keyof typeof HARMS;
/** `unsure` means that an expansion hides the target. */
type Finding = { harm: Harm; unsure?: boolean } | undefined;

const SYSTEM_TREE = /^(?:\/private)?\/(?:bin|boot|dev(?!\/shm\/)|etc|lib\w*|proc|sbin|sys|usr|System)(?:\/|$)/;
const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:|var(?:\/(?:lib|log|db))?|opt|srv|run|mnt|media|root|private|Library|Applications|Volumes|(?:home|Users)(?:\/[^/]+)?)$/;
const DISK_TOOL =
  /^(?:mkfs(?:\..*)?|newfs.*|mke2fs|mkswap|mkdosfs|[cs]?fdisk|s?gdisk|parted|wipefs|blkdiscard|shred|tee)$/;
const FIND_FILTER = /^-(?:i?name|i?path|i?regex|[acm](?:time|min)|newer\w*|size|empty|user)$/;
// With these it follows links, or its starts are not its first arguments.
const FIND_STRAYS = /^-(?:[HLDEXdsxf-]|O\d*|follow|files0-from)$/;
const GLOB = /[*?[]/;

/** The commands that no mode or rule allows. Where the target cannot be known, it asks. */
export async function judgeFloor(step: CommandStep, workspace: Workspace): Promise<PermissionDecision | undefined> {
  const finding = (await deletion(step, workspace)) ?? (await diskWrite(step, workspace)) ?? stoppage(step.words);
  if (!finding) return undefined;
  const subject = quote(joinWords(step.words).trim());
  if (!finding.unsure) return byFloor(finding.harm, subject, HARMS[finding.harm]);
  const reason = `What ${subject} acts on is not known until it runs, so it might ${HARMS[finding.harm]}.`;
  return { action: 'ask', source: DECISION_SOURCES.floor, rule: finding.harm, reason };
}

export const isRecursive = (rm: Arguments) => hasOption(rm, '-r', '-R', '--recursive');

/** The absolute paths that a word may name, with `undefined` for any that cannot be known. */
function pathsOf({ path }: Word, folders: Folders): (string | undefined)[] {
  if (path === undefined || path.length > LONGEST_PATH) return [undefined];
  return path.startsWith('/') ? [path] : folders.map((folder) => folder && `${folder}/${path}`);
}

async function find(
  harm: Harm,
  paths: (string | undefined)[],
  isHit: (path: string) => Promise<boolean>,
): Promise<Finding> {
  for (const path of paths) if (path !== undefined && (await isHit(path))) return { harm };
  return paths.includes(undefined) ? { harm, unsure: true } : undefined;
}

/** The folders that a `find` command starts from. */
function startsOf(find: Word[]): Word[] {
  const rest = find.slice(1).filter(({ text }) => !/^-[HLP]$/.test(text));
  const starts = rest.slice(
    0,
    rest.findIndex(({ text }) => /^[-(!]/.test(text)),
  );
  return starts.length ? starts : [literalWord('.')];
}

async function deletion({ words, folders, outer }: CommandStep, workspace: Workspace): Promise<Finding> {
  const check = (targets: Word[]) =>
    find(
      'delete-system',
      targets.filter((word) => word.text || !word.literal).flatMap((word) => pathsOf(word, folders)),
      (path) => isVital(path, workspace),
    );
  let args = words.slice(1);
  if (programOf(words) === 'find') {
    const deletes = args.some(
      ({ text }, index) => text === '-delete' || (text === '-exec' && programOf(args.slice(index + 1)) === 'rm'),
    );
    return deletes && !args.some(({ text }) => FIND_FILTER.test(text)) ? check(startsOf(words)) : undefined;
  }
  if (programOf(words) !== 'rm') return undefined;
  // What `find` puts for `{}` lies under where it starts, so from a harmless folder it is harmless.
  const staysUnder =
    outer && programOf(outer.words) === 'find' && !outer.words.some(({ text }) => FIND_STRAYS.test(text));
  if (staysUnder && !(await check(startsOf(outer.words)))) args = args.filter(({ text }) => text !== '{}');
  const parsed = readArguments(args);
  if (isRecursive(parsed)) return check(parsed.operands);
  const mayHideOption = args.some(({ path, known }) => path === undefined && /^(?:-|$)/.test(known));
  const finding =
    mayHideOption && (await check(parsed.operands.filter((word) => word.path !== undefined || word.splits)));
  return finding ? { ...finding, unsure: true } : undefined;
}

async function isVital(path: string, workspace: Workspace): Promise<boolean> {
  const segments = resolve(path).split('/');
  const globAt = segments.findIndex((segment) => GLOB.test(segment));
  const folder = globAt < 0 ? path : `${segments.slice(0, globAt).join('/')}/`;
  // `~/*.log` is a choice of files, while `~/*` is the folder.
  const isChoice = globAt > 1 && !segments.slice(globAt).every((segment) => /^(?:[.*?]|\[[^\]]*\])+$/.test(segment));
  // A link in last place is removed itself, unless a slash follows it.
  const real = /\/\.{0,2}$/.test(folder)
    ? await workspace.real(folder)
    : join(await workspace.real(dirname(folder)), basename(folder));
  const inWorkspace =
    pathWithin(await workspace.realRoot(), real) !== undefined && !isTopLevel(await workspace.realRoot());
  return [resolve(folder), real].some((target) => {
    if (SYSTEM_TREE.test(target) && !inWorkspace) return true;
    if (isChoice) return /^\/(?:home|Users)$/.test(target) && segments.length === 3;
    return SYSTEM_FOLDER.test(target) || pathWithin(target, workspace.home) !== undefined;
  });
}

const isTopLevel = (folder: string) => folder.split('/').length <= 2;

async function diskWrite({ words, folders }: CommandStep, workspace: Workspace): Promise<Finding> {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'diskutil' && /^(?:erase|partition|zero|random|secureErase|reformat)/i.test(args[0]?.text ?? '')) {
    return { harm: 'overwrite-disk' };
  }
  const paths = diskTargets(program, args).flatMap((word) => pathsOf(word, folders));
  const finding = await find('overwrite-disk', paths, async (path) => {
    const isDeviceGlob = resolve(path).startsWith('/dev/') && GLOB.test(path);
    return isDeviceGlob || isBlockDevice(resolve(path)) || isBlockDevice(await workspace.real(path));
  });
  // These two nearly always write plain files.
  return finding?.unsure && (program === 'cp' || program === 'tee') ? undefined : finding;
}

function diskTargets(program: string, args: Word[]): Word[] {
  if (program === 'cp') return args.slice(-1);
  if (program === 'dd') {
    const outputs = args.filter(({ known, literal }) => known.startsWith('of=') || (!literal && !known.includes('=')));
    return outputs.map((word) => ({ ...word, path: word.path?.slice('of='.length) }));
  }
  if (!DISK_TOOL.test(program)) return [];
  const parsed = readArguments(args);
  return /disk$|^parted$/.test(program) && hasOption(parsed, '-l', '--list') ? [] : parsed.operands;
}

function stoppage(words: Word[]): Finding {
  const args = words.slice(1).map((word) => word.text);
  const when = (harm: Harm, holds: boolean) => (holds ? { harm } : undefined);
  switch (programOf(words)) {
    case 'shutdown':
    case 'reboot':
    case 'halt':
    case 'poweroff':
      return { harm: 'shutdown' };
    case 'init':
    case 'telinit':
      return when('shutdown', args.includes('0') || args.includes('6'));
    case 'systemctl':
    case 'loginctl': {
      const [verb = '', unit = ''] = args.filter((arg) => !arg.startsWith('-'));
      const action = /^(?:start|isolate)$/.test(verb) ? unit : verb;
      return when('shutdown', /^(?:(?:soft-)?reboot|poweroff|halt|kexec)(?:\.target)?$/.test(action));
    }
    case 'killall5':
      return { harm: 'kill-all' };
    case 'kill':
      // In first place, -1 is a signal.
      return when('kill-all', args.includes('-1', 1));
    case 'pkill':
    case 'killall':
      return when(
        'kill-all',
        args.some((arg) => /^(?:\^?\.[*+]?\$?|\^|)$/.test(arg)),
      );
    default:
      return undefined;
  }
}
