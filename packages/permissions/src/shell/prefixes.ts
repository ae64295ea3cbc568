import { looksOf } from './safe-commands.ts';
import { type CommandStep, stepsOf } from './steps.ts';
import { programOf } from './words.ts';

const WORD = /^[a-z][\w:-]*$/i;
/** The start of these says nothing about what they will do. */
const OPEN_ENDED =
  /^(?:rm|rmdir|mv|cp|ln|dd|tee|chmod|chown|kill|pkill|killall|truncate|shred|curl|wget|ssh|scp|rsync|nc|find|sed|g?awk|xargs|env|eval|exec|source|\.|sudo|doas|su|tar|psql|mysql|sqlite3)$/;
const INTERPRETER = /^(?:node|deno|python[\d.]*|ruby|perl|php|lua|java|tsx|pwsh|(?:ba|da|z|k|fi)?sh)$/;
const HAS_SUBCOMMANDS =
  /^(?:git|gh|npm|npx|pnpm|pnpx|yarn|bunx?|cargo|go|dotnet|docker|podman|kubectl|helm|terraform|aws|gcloud|az|uvx?|pip[\d.x]*|poetry|bundle|gem|brew|apt|apt-get|systemctl)$/;
/** Subcommands that leave it to the next word what is done. */
const NEEDS_NEXT_WORD = /^(?:run|run-script|exec|x|dlx|compose|-m)$/;

/** The first words of a command that say what kind of work it is, or `undefined` when no few words do. */
function prefixOf({ assignments, words }: CommandStep): string[] | undefined {
  const firstUnknown = words.findIndex(({ literal }) => !literal);
  const [program, second, third] = words.slice(0, firstUnknown < 0 ? 3 : firstUnknown).map(({ text }) => text);
  const name = programOf(words);
  if (!program || assignments.length || OPEN_ENDED.test(name)) return undefined;
  const isInterpreter = INTERPRETER.test(name);
  if (!isInterpreter && !HAS_SUBCOMMANDS.test(name)) return second && WORD.test(second) ? [program, second] : [program];
  if (!second) return undefined;
  const isGroup = /^(?:gh|aws|gcloud|az)$/.test(name);
  if (NEEDS_NEXT_WORD.test(second) || (isGroup && WORD.test(second))) {
    return third && !third.startsWith('-') ? [program, second, third] : undefined;
  }
  const says = isInterpreter ? second === '--test' || !/^(?:-|eval$)/.test(second) : WORD.test(second);
  return says ? [program, second] : undefined;
}

/** The prefixes that a person could allow for the commands of a line, apart from those that only look. */
export function prefixesOf(line: string, folder: string, home: string): string[][] {
  const prefixes = stepsOf(line, folder, home).flatMap((step) => {
    const prefix = step.kind === 'command' && !step.possible && !looksOf(step.words) && prefixOf(step);
    return prefix ? [prefix] : [];
  });
  return [...new Map(prefixes.map((prefix) => [JSON.stringify(prefix), prefix])).values()];
}

export function beginsWith({ assignments, words }: CommandStep, prefix: readonly string[]): boolean {
  return !assignments.length && prefix.every((text, index) => words[index]?.literal && words[index].text === text);
}
